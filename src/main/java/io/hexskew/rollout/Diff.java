package io.hexskew.rollout;

import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.plan.OptionTable;
import io.hexskew.run.RunFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two runs held against a guardrail.
 *
 * @param crossed for any topic
 */
public record Diff(int schema, Guardrail guardrail, boolean crossed, List<Topic> topics) {
  /**
   * One topic before and after.
   *
   * @param baseline the watched score's 90th percentile before
   * @param longestWorse null where no window was worse
   */
  public record Topic(
      RunProfile before,
      RunProfile after,
      double baseline,
      Guardrail.@Nullable Stretch longestWorse,
      boolean crossed,
      boolean endsWorse,
      String summary) {}

  /**
   * Compares the named topic, or else every topic of {@code before}. A run of one topic compares
   * under any name, so that a file or a canary topic can stand against the real one.
   */
  public static Diff of(
      RunFolder before, RunFolder after, @Nullable String topic, Guardrail guardrail) {
    Duration window = before.manifest().window();
    if (!window.equals(after.manifest().window())) {
      throw new InputException(
          "The runs have windows of %s and %s, and shorter windows score higher by chance. Backfill both with the same --window."
              .formatted(Words.span(window), Words.span(after.manifest().window())));
    }
    List<String> first = before.topics();
    List<String> second = after.topics();
    List<Topic> topics = new ArrayList<>();
    for (String name : topic == null ? first : List.of(topic)) {
      boolean anyName =
          topic == null ? first.size() == 1 : first.contains(name) || second.contains(name);
      String was = before.scope(anyName && first.size() == 1 ? null : name).topic();
      String is = after.scope(anyName && second.size() == 1 ? null : name).topic();
      topics.add(compare(before, was, after, is, guardrail));
    }
    return new Diff(Json.SCHEMA, guardrail, topics.stream().anyMatch(Topic::crossed), topics);
  }

  private static Topic compare(
      RunFolder before, String was, RunFolder after, String is, Guardrail guardrail) {
    List<Window> earlier = judgeable(before, was, before.manifest().window());
    List<Window> later = judgeable(after, is, guardrail.lasting());
    double baseline = guardrail.baseline(earlier);
    Guardrail.Stretch worse = guardrail.longestWorse(earlier, later);
    boolean crossed = worse != null && worse.lasted().compareTo(guardrail.lasting()) >= 0;
    String above =
        "over %s above its baseline of %s"
            .formatted(
                OptionTable.percent(guardrail.worseBy()).replace(".0%", "%"),
                Words.decimal(baseline, 2));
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
    return new Topic(
        RunProfile.of(before, was, earlier),
        RunProfile.of(after, is, later),
        baseline,
        worse,
        crossed,
        false,
        "Guardrail %s: %s %s."
            .formatted(crossed ? "crossed" : "held", Words.name(guardrail.score()), finding));
  }

  /** A run too short or too quiet to cross the guardrail must not be taken to have passed it. */
  private static List<Window> judgeable(RunFolder run, String topic, Duration needed) {
    List<Window> windows = run.windows(topic);
    Duration judged =
        run.manifest().window().multipliedBy(windows.stream().filter(Guardrail::isJudged).count());
    if (judged.compareTo(needed) < 0) {
      throw new InputException(
          "The run in %s has enough events to judge %s of %s, and the guardrail needs %s. Backfill a longer range."
              .formatted(run.path(), Words.span(judged), topic, Words.span(needed)));
    }
    return windows;
  }
}
