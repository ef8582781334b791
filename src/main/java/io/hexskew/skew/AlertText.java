package io.hexskew.skew;

import io.hexskew.key.Shown;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Impact;
import io.hexskew.model.Rule;
import io.hexskew.model.TopCell;
import io.hexskew.model.TopKey;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.place.Places;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;

/** An alert's summary: the partition, its share, the cause and the step that ends it. */
record AlertText(String topic, Explanation why, Rule rule) {
  String open(Alert.Kind kind, Impact impact, List<Alert.LaggingGroup> groups) {
    return "Partition %s of %s %s %s of the %s (%s its fair share)%s%s: %s."
        .formatted(
            why.partition(),
            topic,
            kind == Alert.Kind.LASTING ? "keeps taking" : "takes",
            Words.percent(why.share()),
            why.basis() == Alert.Basis.BYTES ? "bytes" : "traffic",
            Words.times(why.ratio()),
            consumers(impact, groups),
            because(),
            new CauseWords(why).step(outcome()));
  }

  /** What the reader must know where the counts may not be records. */
  static String caveat(Window window) {
    return window.markersUnchecked() == null
        ? ""
        : " These counts are offsets, and no record could be read to check them: transaction markers can double a partition's count, and wrong clocks can shift it.";
  }

  String recovering(Instant evenSince, List<Alert.LaggingGroup> groups) {
    return "Topic %s is even since %s, recovering (times are UTC). Until then partition %s took %s its fair share.%s"
        .formatted(
            topic,
            LocalTime.ofInstant(evenSince, ZoneOffset.UTC),
            why.partition(),
            Words.times(why.ratio()),
            groups.isEmpty() ? "" : " Still behind on it: " + names(groups) + ".");
  }

  String ended(Alert.Reason reason, Duration lasted) {
    String skew = "The skew on partition " + why.partition() + " of " + topic;
    return switch (reason) {
      case CLEARED -> skew + " has cleared, " + Words.span(lasted) + " after it began.";
      case DELETED -> skew + " is closed, because the topic was deleted.";
      case REMOVED -> skew + " is closed, because the job no longer watches the topic.";
      case ABSORBED ->
          skew + " goes on, but is closed because its consumers keep up and require-lag is set.";
      case QUIET ->
          skew
              + " is closed "
              + Words.span(lasted)
              + " after it began, because too little traffic is left to judge: check that the producers run.";
    };
  }

  private static String consumers(Impact impact, List<Alert.LaggingGroup> groups) {
    String names = names(groups);
    return switch (impact) {
      case LAGGING ->
          " and its consumers are falling behind" + (names.isEmpty() ? "" : " (" + names + ")");
      case ABSORBED -> " though its consumers keep up";
      case UNKNOWN -> "";
    };
  }

  private static String names(List<Alert.LaggingGroup> groups) {
    return groups.stream().map(Alert.LaggingGroup::group).collect(Collectors.joining(", "));
  }

  private String because() {
    String lead = why.cause() == Cause.HOT_KEY ? key() : cell();
    String reason =
        new CauseWords(why).reason(lead, Words.times(why.sizeFactor()) + " as large as");
    return switch (why.cause()) {
      case UNKNOWN -> "";
      case UNKEYED, NULL_ISLAND, STALE_PARTITION_COUNT, HOT_CELL, HOT_KEY -> ", because " + reason;
      case LARGE_RECORDS, FEW_CELLS, FEW_KEYS, PARTITIONER, COLLISION ->
          ", because " + reason + ledBy();
    };
  }

  private String ledBy() {
    return why.key() != null ? ", led by " + key() : why.cell() != null ? ", led by " + cell() : "";
  }

  private String key() {
    TopKey top = why.key();
    String unit = new CauseWords(why).unit();
    return top == null
        ? "its busiest " + unit
        : "%s %s (%s of all %s)"
            .formatted(unit, Shown.excerpt(top.key()), leadShare(top), Words.name(why.basis()));
  }

  /** A sample gives an interval for a key's records, and none for its bytes. */
  private String leadShare(TopKey top) {
    if (why.basis() == Alert.Basis.RECORDS) {
      return Words.percent(why.leadShare(), top.shareInterval());
    }
    return (top.shareInterval() == null ? "" : "roughly ") + Words.percent(why.leadShare());
  }

  private String cell() {
    TopCell top = why.cell();
    return top == null
        ? "its busiest cell"
        : "cell " + top.cell() + " " + Places.withPosition(why.cellId());
  }

  /** What the next step will leave. */
  private String outcome() {
    if (why.cause() == Cause.COLLISION) {
      // An incident ends only once its partition is calm, which one large key can prevent.
      return why.largest() > rule.calmRatio()
          ? "; the busiest alone will still take " + Words.times(why.largest()) + " a fair share"
          : "";
    }
    Explanation.Finer finer = why.finer();
    if (finer == null) {
      return "";
    }
    String busiest = "the busiest cell takes " + Words.times(finer.fairShares()) + " a fair share";
    return finer.isEnough()
        ? ", where " + busiest
        : "; finer cells are not enough: at resolution %s %s, before other cells join it"
            .formatted(finer.resolution(), busiest);
  }
}
