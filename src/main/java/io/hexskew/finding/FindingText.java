package io.hexskew.finding;

import static java.util.Objects.requireNonNull;

import io.hexskew.key.Shown;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.SplitBy;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import io.hexskew.place.Places;
import io.hexskew.skew.PlacingWords;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Puts a finding into sentences. Each figure in them is one of the finding's own. */
record FindingText(
    TopicRun run,
    Finding.State state,
    List<Finding.Incident> incidents,
    Figures figures,
    Finding.@Nullable Hot hot) {

  private static final int LISTED_RANGES = 6;

  String headline(@Nullable NoVerdict noVerdict, @Nullable Instant evenSince) {
    if (noVerdict != null) {
      return "No verdict on " + run.topic() + ": " + noVerdict.text();
    }
    if (state == Finding.State.RECOVERING && evenSince != null) {
      return "%s was skewed, and has been even since %s: it is recovering."
          .formatted(run.topic(), time(evenSince));
    }
    if (!incidents.isEmpty()) {
      return ofIncidents();
    }
    return hot == null
        ? calm()
        : "%s is skewed: partition %s takes %s its fair share of the %s. No alert fired, because %s."
            .formatted(
                run.topic(),
                hot.partition(),
                Words.times(figures.ratio(hot.basis())),
                Words.name(hot.basis()),
                whyNoAlert());
  }

  /** The partition, its share, the cause and the key, and the step while one is needed. */
  String summary(String headline, @Nullable Instant evenSince) {
    if (hot == null) {
      return headline;
    }
    boolean over = state == Finding.State.RECOVERING || state == Finding.State.RESOLVED;
    StringJoiner text = new StringJoiner(" ");
    if (state == Finding.State.UNJUDGED) {
      text.add(headline);
    }
    text.add(
        "Partition %s of %s %s %s of the %s (%s its fair share)%s."
            .formatted(
                hot.partition(),
                run.topic(),
                over ? "took" : "takes",
                Words.percent(figures.share(hot.basis(), hot.partition())),
                Words.name(hot.basis()),
                Words.times(figures.ratio(hot.basis())),
                over ? " from " + time(figures.from()) + " to " + time(figures.to()) : ""));
    boolean explained = state != Finding.State.UNJUDGED;
    if (explained && !hot.remedy().reason().isEmpty()) {
      text.add("The cause: " + hot.remedy().reason() + ".");
    }
    KeyShare key = figures.topKey();
    if (key != null) {
      text.add(lead(key, over));
    }
    String step = hot.remedy().step();
    if (state == Finding.State.SKEWED) {
      text.add(StringUtils.capitalize(step) + ".");
      SplitBy split = hot.splitBy();
      if (split != null && hot.remedy().resolution() == null) {
        text.add(
            "The busiest partition would then take %s its fair share."
                .formatted(Words.times(split.ratio())));
      }
    } else if (state == Finding.State.RECOVERING && evenSince != null) {
      text.add("It has been even since " + time(evenSince) + ", and is recovering.");
    } else if (over && (run.cluster() == null || incidents.size() > 1)) {
      text.add("If it returns, " + step + ".");
    } else if (evenSince != null) {
      text.add("It has been even since " + time(evenSince) + ".");
    }
    return text.toString();
  }

  /** A sentence after a space on what places the records, unless the cause has said it. */
  static String placement(TopicRun run, Finding.@Nullable Hot hot) {
    Placing placing = run.scope().placing();
    boolean said =
        hot != null
            && (hot.cause() == Cause.STALE_PARTITION_COUNT
                || hot.remedy().reason().contains("placed by"));
    return said
        ? ""
        : PlacingWords.placement(placing, run.overview().all().byPartition())
            .map(sentence -> " " + sentence)
            .orElse("");
  }

  /** A sentence after a space; empty where every partition is in use. */
  static String empty(List<Integer> empty, int partitions) {
    if (empty.isEmpty()) {
      return "";
    }
    List<String> ranges = new ArrayList<>();
    for (int first = 0, last = 0; first < empty.size(); first = ++last) {
      while (last + 1 < empty.size() && empty.get(last + 1) == empty.get(last) + 1) {
        last++;
      }
      ranges.add(empty.get(first) + (first == last ? "" : " to " + empty.get(last)));
    }
    return " %s of its %s partitions got no record%s."
        .formatted(
            Words.number(empty.size()),
            Words.number(partitions),
            ranges.size() > LISTED_RANGES ? "" : ": " + String.join(", ", ranges));
  }

  private String lead(KeyShare key, boolean over) {
    Double bytes = key.bytesShare();
    return "%s %s %s."
        .formatted(
            key.isCell()
                ? "Cell " + key.key() + " " + Places.withPosition(key.id())
                : noun() + " " + Shown.excerpt(key.key()),
            over ? "had" : "has",
            bytes == null
                ? Words.percent(key.share(), key.interval()) + " of all records"
                : (key.interval() == null ? "" : "about ")
                    + Words.percent(bytes)
                    + " of all bytes");
  }

  private String noun() {
    Placing placing = run.scope().placing();
    return placing.kind() == Placing.Kind.GROUP ? "Group" : placing.replacesKey() ? "Value" : "Key";
  }

  private String ofIncidents() {
    Duration total =
        incidents.stream().map(Finding.Incident::duration).reduce(Duration.ZERO, Duration::plus);
    boolean open = state == Finding.State.SKEWED;
    return "%s %s skewed: %s, for %s%s%s."
        .formatted(
            run.topic(),
            open ? "is" : "was",
            Words.count(incidents.size(), "incident"),
            Words.span(total),
            incidents.size() > 1 ? " in all" : "",
            open ? " and still firing at the end" : " and resolved before the end");
  }

  private String calm() {
    Overview overview = run.overview();
    if (overview.judged() < run.rule().consecutive() || !run.rule().canBreachOn(partitions())) {
      return "No lasting skew in %s: the busiest partition takes %s its fair share."
          .formatted(run.topic(), Words.times(figures.ratio(Alert.Basis.RECORDS)));
    }
    long breaches = overview.count(w -> w.verdict() == Verdict.BREACH);
    String breached =
        breaches == 0
            ? "none breached"
            : "%s breached, but never %s in a row%s"
                .formatted(
                    Words.number(breaches),
                    run.rule().consecutive(),
                    run.rule().testsLasting() ? " above the topic's ordinary load" : "");
    return "No lasting skew in %s: of %s, %s."
        .formatted(run.topic(), Words.count(overview.judged(), "judged window"), breached);
  }

  private String whyNoAlert() {
    Rule rule = run.rule();
    if (figures.ratio(requireNonNull(hot).basis()) < run.limit()) {
      return "that is under the limits";
    }
    if (!rule.canFireOn(partitions())) {
      return "the thresholds cannot be crossed on " + Words.count(partitions(), "partition");
    }
    if (!rule.testsLasting()) {
      return "the run was made without the lasting test";
    }
    return run.span().compareTo(rule.lastingSpan()) < 0
        ? "the range is too short for the lasting test"
        : "too few of the hours were over the limit";
  }

  private int partitions() {
    return figures.records().length;
  }

  /** The date is left out on the day on which the run ends. */
  private String time(Instant boundary) {
    return UtcTime.on(run.end(), boundary) + " UTC";
  }
}
