package io.hexskew.skew;

import io.hexskew.key.Shown;
import io.hexskew.model.Alert;
import io.hexskew.model.Impact;
import io.hexskew.model.Rule;
import io.hexskew.model.TopCell;
import io.hexskew.model.TopKey;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import java.time.Duration;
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
            nextStep());
  }

  /** What the reader must know where the counts may not be records. */
  static String caveat(Window window) {
    return window.markersUnchecked() == null
        ? ""
        : " These counts are offsets, and no record could be read to check them: transaction markers can double a partition's count, and wrong clocks can shift it.";
  }

  String ended(Alert.Reason reason, Duration lasted) {
    String skew = "The skew on partition " + why.partition() + " of " + topic;
    return switch (reason) {
      case CLEARED -> skew + " has cleared, " + Words.span(lasted) + " after it began.";
      case DELETED -> skew + " is closed, because the topic was deleted.";
      case QUIET ->
          skew
              + " is closed "
              + Words.span(lasted)
              + " after it began, because too little traffic is left to judge: check that the producers run.";
    };
  }

  private static String consumers(Impact impact, List<Alert.LaggingGroup> groups) {
    String names = groups.stream().map(Alert.LaggingGroup::group).collect(Collectors.joining(", "));
    return switch (impact) {
      case LAGGING ->
          " and its consumers are falling behind" + (names.isEmpty() ? "" : " (" + names + ")");
      case ABSORBED -> " though its consumers keep up";
      case UNKNOWN -> "";
    };
  }

  private String because() {
    return switch (why.cause()) {
      case LARGE_RECORDS ->
          ", because its records are "
              + Words.times(why.sizeFactor())
              + " as large as the others'"
              + ledBy();
      case UNKEYED ->
          switch (why.keys()) {
            case NONE_PINNED -> ", because it gets all the records that have no key";
            case NONE_BY_PLACE ->
                ", because the producer sends no key and picks partitions by place";
            case NONE_SPREAD -> ", because records with no key come to it more than to the others";
            default -> ", because most of its records have no readable cell in their key";
          };
      case NULL_ISLAND -> ", because most of its records are in the cell at 0°, 0°";
      case HOT_CELL -> ", because " + cell() + " is too busy for any one partition";
      case FEW_CELLS -> ", because too few cells carry the traffic, led by " + cell();
      case HOT_KEY -> ", because " + key() + " is too busy for any one partition";
      case FEW_KEYS -> ", because too few keys carry the traffic" + ledBy();
      case PARTITIONER -> ", because the partitioner sends it too many " + units() + ledBy();
      case COLLISION -> ", because busy " + units() + " share it" + ledBy();
      case UNKNOWN -> "";
    };
  }

  private String units() {
    return why.keys() == Explanation.Keys.OPAQUE ? "keys" : "cells";
  }

  private String ledBy() {
    return why.key() != null ? ", led by " + key() : why.cell() != null ? ", led by " + cell() : "";
  }

  private String key() {
    TopKey top = why.key();
    return top == null
        ? "its busiest key"
        : "key %s (%s of all %s)"
            .formatted(Shown.excerpt(top.key()), leadShare(top), Words.name(why.basis()));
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
        : "cell %s near %s, %s"
            .formatted(top.cell(), Words.decimal(top.lat(), 4), Words.decimal(top.lng(), 4));
  }

  private String nextStep() {
    return switch (why.cause()) {
      case LARGE_RECORDS ->
          "shrink the large records, or spread their keys over several partitions";
      case UNKEYED ->
          switch (why.keys()) {
            case NONE_PINNED ->
                "give them keys, or send a null key and no partition, so that the producer spreads them";
            case NONE_BY_PLACE ->
                "key the records by their cell, so that hexskew plan can spread the busy ones";
            case NONE_SPREAD ->
                "sticky batches favour a slow broker, so check this partition's leader, and use Kafka's default partitioner of 3.3 or later";
            default -> "fix the producer's keys";
          };
      case HOT_KEY ->
          "change the key, or add a field to it, which hexskew plan scores after a backfill with --try-key; more partitions will not help";
      case FEW_KEYS ->
          "use a key with more values, or add a field to it, which hexskew plan scores after a backfill with --try-key";
      case NULL_ISLAND -> "drop or repair failed position fixes";
      case HOT_CELL -> split("that cell") + "; more partitions will not help";
      case FEW_CELLS -> split("the busiest cells");
      case PARTITIONER -> "change the partitioner to one that hexskew plan finds even";
      case COLLISION -> "move a few " + units() + ", which hexskew plan picks" + remainder();
      case UNKNOWN ->
          switch (why.keys()) {
            case UNREAD ->
                "run hexskew backfill with --count records to find the keys and the cause";
            case UNSETTLED ->
                "the sample does not settle why, so run hexskew backfill with --count records";
            default ->
                "their keys did not place these records, so check how the producer picks partitions";
          };
    };
  }

  /** An incident ends only once its partition is calm, which one large key can prevent. */
  private String remainder() {
    return why.largest() > rule.calmRatio()
        ? "; the busiest alone will still take " + Words.times(why.largest()) + " a fair share"
        : "";
  }

  /** One step finer is seldom enough, so a resolution is named only where its cells are known. */
  private String split(String cells) {
    Explanation.Finer finer = why.finer();
    String spread = "spread " + cells + " over several partitions with hexskew plan";
    if (finer == null) {
      return spread + ", which can also find a fine enough resolution from positions";
    }
    String busiest = "the busiest cell takes " + Words.times(finer.fairShares()) + " a fair share";
    return finer.isEnough()
        ? "use resolution %s, where %s%s"
            .formatted(
                finer.resolution(),
                busiest,
                why.dealtUnevenly() ? ", and a partitioner that deals cells evenly" : "")
        : "%s, since at resolution %s %s still".formatted(spread, finer.resolution(), busiest);
  }
}
