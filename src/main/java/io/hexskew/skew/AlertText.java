package io.hexskew.skew;

import io.hexskew.model.Alert;
import io.hexskew.model.Impact;
import io.hexskew.model.TopCell;
import io.hexskew.model.Words;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** An alert's summary: the partition, its share, the cause and the step that ends it. */
record AlertText(String topic, Explanation why) {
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
          ", because its records are " + Words.times(why.sizeFactor()) + " as large as the others'";
      case UNKEYED -> ", because most of its records have no readable H3 cell";
      case NULL_ISLAND -> ", because most of its records are in the cell at 0°, 0°";
      case HOT_CELL -> ", because " + cell() + " is too busy for any one partition";
      case FEW_CELLS -> ", because too few cells carry the traffic, led by " + cell();
      case PARTITIONER -> ", because the partitioner sends it too many cells, led by " + cell();
      case COLLISION -> ", because busy cells share it, led by " + cell();
      case UNKNOWN -> "";
    };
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
      case UNKEYED -> "fix the producer's keys";
      case NULL_ISLAND -> "drop or repair failed position fixes";
      case HOT_CELL -> split("that cell") + "; more partitions will not help";
      case FEW_CELLS -> split("the busiest cells");
      case PARTITIONER -> "change the partitioner to one that hexskew plan finds even";
      case COLLISION -> "move a few cells, which hexskew plan picks";
      case UNKNOWN ->
          why.keysRead()
              ? "cells did not place these records, so run hexskew inspect to see what their key is"
              : "run hexskew backfill with --count records to find the cells and the cause";
    };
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
