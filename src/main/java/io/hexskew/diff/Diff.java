package io.hexskew.diff;

import io.hexskew.model.Alert;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Words;
import io.hexskew.run.RunFolder;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Two runs held against a guardrail.
 *
 * @param guardrail that of the first topic. Without {@code --for}, a topic's window sets its length
 * @param crossed for any topic
 */
public record Diff(int schema, Guardrail guardrail, boolean crossed, List<Topic> topics) {
  /**
   * One topic before and after.
   *
   * @param basis what {@code baseline} and {@code longestWorse} are about
   * @param baseline the watched score's 90th percentile before
   * @param longestWorse null where no window was worse
   * @param endsWorse the run ends in a streak of worse windows
   * @param skewed at the end of the later run; null where that cannot tell
   * @param skew the same in a sentence
   */
  public record Topic(
      RunProfile before,
      RunProfile after,
      Alert.Basis basis,
      double baseline,
      Guardrail.@Nullable Streak longestWorse,
      boolean crossed,
      boolean endsWorse,
      String summary,
      @Nullable Boolean skewed,
      String skew) {}

  /**
   * Compares the named topic, or else every topic of {@code before}. A run of one topic compares
   * under any name, so that a file or a canary topic can stand against the real one.
   *
   * @param guardrails gives one for each topic of {@code after}
   */
  public static Diff of(
      RunFolder before,
      RunFolder after,
      @Nullable String topic,
      Function<String, Guardrail> guardrails) {
    List<String> first = before.topics();
    List<String> second = after.topics();
    List<Topic> topics = new ArrayList<>();
    for (String name : topic == null ? first : List.of(topic)) {
      boolean anyName =
          topic == null ? first.size() == 1 : first.contains(name) || second.contains(name);
      String was = before.scope(anyName && first.size() == 1 ? null : name).topic();
      String is = after.scope(anyName && second.size() == 1 ? null : name).topic();
      requireSameWindow(before.manifest().optionsOf(was).window(), after, is);
      Guardrail guardrail = guardrails.apply(is);
      ForkJoinTask<ScoredRun> later =
          ForkJoinTask.adapt(() -> judgeable(after, is, guardrail, guardrail.lasting())).fork();
      ScoredRun earlier =
          judgeable(before, was, guardrail, before.manifest().optionsOf(was).window());
      topics.add(compare(earlier, later.join(), guardrail));
    }
    return new Diff(
        Json.SCHEMA,
        guardrails.apply(topics.get(0).after().topic()),
        topics.stream().anyMatch(Topic::crossed),
        topics);
  }

  /** Of two runs of one topic. Empty where they are too short or too quiet. */
  public static Optional<Topic> ifJudgeable(
      RunFolder before, RunFolder after, Guardrail guardrail) {
    ScoredRun earlier = scored(before, before.scope(null).topic(), guardrail);
    ScoredRun later = scored(after, after.scope(null).topic(), guardrail);
    return earlier.judged().isZero() || later.judged().compareTo(guardrail.lasting()) < 0
        ? Optional.empty()
        : Optional.of(compare(earlier, later, guardrail));
  }

  private static Topic compare(ScoredRun before, ScoredRun after, Guardrail guardrail) {
    Guardrail.Result records = guardrail.judge(before.records(), after.records());
    Guardrail.Result bytes = guardrail.judge(before.bytes(), after.bytes());
    // Evening out bytes takes an uneven number of records, which is no harm while none is hot.
    boolean traded =
        before.isHotInBytes()
            && !before.isHotInRecords()
            && after.hasBytes()
            && !after.isHotInRecords();
    // Sizes have heavy tails, so bytes that are not hot in the sum are left alone.
    boolean bytesCount = before.hasBytes() && after.isHotInBytes();
    boolean onBytes = traded || (bytesCount && bytes.crossed() && !records.crossed());
    Guardrail.Result result = onBytes ? bytes : records;
    ScoredRun.Ending ending = after.ending(before.wasEverSkewed());
    return new Topic(
        before.profile(),
        after.profile(),
        onBytes ? Alert.Basis.BYTES : Alert.Basis.RECORDS,
        result.baseline(),
        result.longestWorse(),
        result.crossed(),
        result.endsWorse() || (bytesCount && bytes.endsWorse()),
        summary(guardrail, result, onBytes),
        ending.skewed(),
        ending.summary());
  }

  private static String summary(Guardrail guardrail, Guardrail.Result result, boolean onBytes) {
    Guardrail.Streak worse = result.longestWorse();
    String above =
        "over %s%% above its baseline of %s"
            .formatted(
                new BigDecimal(Words.decimal(100 * guardrail.worseBy(), 1))
                    .stripTrailingZeros()
                    .toPlainString(),
                Words.decimal(result.baseline(), 2));
    String finding =
        worse == null
            ? "was never " + above
            : "was %s for %s from %s, reaching %s; the limit is %s"
                .formatted(
                    above,
                    Words.span(worse.lasted()),
                    worse.from(),
                    Words.decimal(worse.worst(), 2),
                    Words.span(guardrail.lasting()));
    return "Guardrail %s: %s%s %s."
        .formatted(
            result.crossed() ? "crossed" : "held",
            Words.name(guardrail.score()),
            onBytes ? " of bytes" : "",
            finding);
  }

  private static void requireSameWindow(Duration window, RunFolder after, String topic) {
    Duration other = after.manifest().optionsOf(topic).window();
    if (!window.equals(other)) {
      throw new InputException(
          "The runs have windows of %s and %s, and shorter windows score higher by chance. Backfill both with the same --window."
              .formatted(Words.span(window), Words.span(other)));
    }
  }

  /** A run too short or too quiet to cross the guardrail must not be taken to have passed it. */
  private static ScoredRun judgeable(
      RunFolder run, String topic, Guardrail guardrail, Duration needed) {
    ScoredRun scored = scored(run, topic, guardrail);
    if (scored.judged().compareTo(needed) < 0) {
      throw new InputException(
          "The run in %s has enough events to judge %s of %s, and the guardrail needs %s. Backfill a longer range."
              .formatted(run.path(), Words.span(scored.judged()), topic, Words.span(needed)));
    }
    return scored;
  }

  private static ScoredRun scored(RunFolder run, String topic, Guardrail guardrail) {
    if (run.problem(topic) != null) {
      throw new InputException(
          "The run in %s could not read all of %s. %s"
              .formatted(run.path(), topic, run.problem(topic)));
    }
    return new ScoredRun(run, topic, guardrail.score());
  }
}
