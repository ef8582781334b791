package io.hexskew.cli.text;

import io.hexskew.model.Words;
import io.hexskew.run.Findings;
import io.hexskew.run.NoVerdict;
import io.hexskew.run.RunFolder;
import io.hexskew.run.TopicRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a backfill prints at its end. Of many topics, only the worst are shown in full. */
public final class BackfillSummary {
  private static final int IN_FULL = 5;
  private static final int HEADLINES = 20;
  private static final int NAMES = 5;

  private static final Comparator<Skewed> WORST_FIRST =
      Comparator.comparingDouble(Skewed::ratio).reversed();

  /** The worst topics keep their windows, so that none is read twice. */
  private final List<TopicRun> worst = new ArrayList<>();

  private final List<Skewed> skewed = new ArrayList<>();
  private final Map<NoVerdict.Kind, List<Unjudged>> unjudged = new EnumMap<>(NoVerdict.Kind.class);
  private final List<String> balanced = new ArrayList<>();

  private record Skewed(double ratio, String headline) {}

  private record Unjudged(String topic, String headline) {}

  private BackfillSummary() {}

  public static List<String> lines(RunFolder run) {
    List<String> topics = run.topics();
    if (topics.size() <= IN_FULL) {
      return topics.stream().flatMap(t -> RunSummary.lines(run, run.read(t)).stream()).toList();
    }
    BackfillSummary summary = new BackfillSummary();
    topics.forEach(topic -> summary.add(run.read(topic)));
    return summary.folded(run);
  }

  private void add(TopicRun run) {
    Findings findings = Findings.of(run);
    NoVerdict reason = findings.noVerdict();
    if (reason != null) {
      unjudged
          .computeIfAbsent(reason.kind(), kind -> new ArrayList<>())
          .add(new Unjudged(run.topic(), findings.headline()));
    } else if (findings.outcome() == Findings.Outcome.BALANCED) {
      balanced.add(run.topic());
    } else {
      skewed.add(new Skewed(ratio(run), findings.headline()));
      worst.add(run);
      worst.sort(Comparator.comparingDouble(BackfillSummary::ratio).reversed());
      worst.subList(Math.min(IN_FULL, worst.size()), worst.size()).clear();
    }
  }

  private List<String> folded(RunFolder run) {
    List<String> lines = new ArrayList<>();
    worst.forEach(topic -> lines.addAll(RunSummary.lines(run, topic)));
    List<String> others =
        skewed.stream().sorted(WORST_FIRST).skip(worst.size()).map(Skewed::headline).toList();
    lines.addAll(first(others, "more skewed topic"));
    unjudged.forEach((kind, topics) -> lines.addAll(unjudged(kind, topics)));
    if (!balanced.isEmpty()) {
      lines.add(
          "No lasting skew in %s: %s."
              .formatted(Words.count(balanced.size(), "topic"), names(balanced)));
    }
    int all = run.topics().size();
    lines.add(
        "Of %s: %s skewed, %s without a verdict, %s with no lasting skew."
            .formatted(
                Words.count(all, "topic"),
                Words.number(skewed.size()),
                Words.number(all - skewed.size() - balanced.size()),
                Words.number(balanced.size())));
    return lines;
  }

  /** Each topic that could not be read has a problem of its own. */
  private static List<String> unjudged(NoVerdict.Kind kind, List<Unjudged> topics) {
    if (kind == NoVerdict.Kind.UNREAD || topics.size() == 1) {
      return first(topics.stream().map(Unjudged::headline).toList(), "more unread topic");
    }
    return List.of(
        "No verdict on %s (%s): %s."
            .formatted(
                Words.count(topics.size(), "topic"),
                kind.label(),
                names(topics.stream().map(Unjudged::topic).toList())));
  }

  private static List<String> first(List<String> headlines, String noun) {
    List<String> lines = new ArrayList<>(headlines.stream().limit(HEADLINES).toList());
    if (headlines.size() > HEADLINES) {
      lines.add("The report has " + Words.count(headlines.size() - HEADLINES, noun) + ".");
    }
    return lines;
  }

  private static String names(List<String> topics) {
    String some = topics.stream().limit(NAMES).collect(Collectors.joining(", "));
    return topics.size() > NAMES
        ? some + " and " + Words.number(topics.size() - NAMES) + " more"
        : some;
  }

  private static double ratio(TopicRun run) {
    return Math.max(run.overview().records().ratio(), run.overview().bytes().ratio());
  }
}
