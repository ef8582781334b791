package io.hexskew.skew;

import io.hexskew.key.Shown;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.SplitBy;
import io.hexskew.model.Words;
import org.jspecify.annotations.Nullable;

/**
 * An incident's cause and next step in words that hold no key and no measured figure, so that they
 * stay the same while it lasts and may be a metric's labels. An alert's summary adds those.
 */
public record CauseWords(Explanation why) {
  private static final String NOT_MORE = "; more partitions will not help";

  /** What follows "because"; empty where the cause is unknown. */
  public String reason() {
    return reason("one " + unit(), "much larger than");
  }

  /** {@code lead} names the busiest cell or key, and {@code larger} compares record sizes. */
  public String reason(String lead, String larger) {
    return switch (why.cause()) {
      case LARGE_RECORDS -> "its records are " + larger + " the others'";
      case UNKEYED ->
          switch (why.keys()) {
            case NONE_PINNED -> "it gets all the records that have no key";
            case NONE_BY_PLACE -> "the producer sends no key and picks partitions by place";
            case NONE_SPREAD -> "records with no key come to it in long sticky batches";
            default -> "most of its records have no readable cell in their key";
          };
      case NULL_ISLAND -> "most of its records are in the cell at 0°, 0°";
      case HOT_CELL, HOT_KEY ->
          why.keys() == Explanation.Keys.GROUPS
              ? lead + " commits too often"
              : placed() + lead + " is too busy for any one partition";
      case FEW_CELLS, FEW_KEYS -> placed() + "too few " + unit() + "s carry the traffic";
      case STALE_PARTITION_COUNT -> "the producer still hashes on an earlier partition count";
      case PARTITIONER -> placed() + "the partitioner sends it too many " + unit() + "s";
      case COLLISION -> placed() + "busy " + unit() + "s share it";
      case UNKNOWN -> "";
    };
  }

  public String step() {
    return step("", false);
  }

  /** With figures: {@code outcome} says what splitting cells or moving keys will leave. */
  String step(String outcome) {
    return step(outcome, true);
  }

  private String step(String outcome, boolean figures) {
    if (why.keys() == Explanation.Keys.GROUPS) {
      return "make the busiest groups commit less often, such as once in a few seconds and not after each record";
    }
    return switch (why.cause()) {
      case LARGE_RECORDS ->
          "shrink the large records, or spread their keys over several partitions";
      case UNKEYED -> withoutKeys();
      case HOT_KEY -> splitKey("change the key, or add a field to it", figures) + NOT_MORE;
      case FEW_KEYS -> splitKey("use a key with more values, or add a field to it", figures);
      case NULL_ISLAND -> "drop or repair failed position fixes";
      case HOT_CELL -> splitCells("that cell", outcome, figures) + NOT_MORE;
      case FEW_CELLS -> splitCells("the busiest cells", outcome, figures);
      case STALE_PARTITION_COUNT ->
          "restart the producer, or correct the partition count in its settings";
      case PARTITIONER ->
          placer() == null
              ? "change the partitioner to one that hexskew plan finds even"
              : "hash the same %ss more evenly, as hexskew plan shows".formatted(unit());
      case COLLISION -> "move a few " + unit() + "s, which hexskew plan picks" + outcome;
      case UNKNOWN ->
          switch (why.keys()) {
            case UNREAD ->
                "run hexskew backfill with --count records to find the keys and the cause";
            case UNSETTLED ->
                "the sample does not settle why, so run hexskew backfill with --count records";
            default ->
                "their keys did not place these records%s, so check how the producer picks partitions"
                    .formatted(unused(figures));
          };
    };
  }

  /** What stands where a key would: "key", "cell", "value" of a field, or "group". */
  public String unit() {
    return switch (why.keys()) {
      case GROUPS -> "group";
      case OPAQUE -> placer() == null ? "key" : "value";
      default -> "cell";
    };
  }

  /** The field, header or cell that takes the key's role. */
  private @Nullable PlacedBy placer() {
    PlacedBy by = why.placedBy();
    return by == null || by.table() != null || why.keys() == Explanation.Keys.GROUPS ? null : by;
  }

  private String placed() {
    PlacedBy by = placer();
    return by == null ? "" : "records are placed by " + Shown.text(by.name()) + ", and ";
  }

  private String unused(boolean figures) {
    Integer inUse = why.inUse();
    if (inUse == null || inUse == why.partitions()) {
      return "";
    }
    return figures
        ? ", and only %s of %s partitions are in use".formatted(inUse, why.partitions())
        : ", and some partitions are not in use";
  }

  private String withoutKeys() {
    return switch (why.keys()) {
      case NONE_PINNED ->
          "give them keys, or send a null key and no partition, so that the producer spreads them"
              + (why.partition() == 0
                  ? "; if it already does, it makes a new round-robin writer for each record, so reuse one"
                  : "");
      case NONE_BY_PLACE ->
          "key the records by their cell, so that hexskew plan can spread the busy ones";
      case NONE_SPREAD ->
          "make the producers switch partitions more often, as Kafka's default partitioner of 3.3 or later does";
      default -> "fix the producer's keys";
    };
  }

  private String splitKey(String otherwise, boolean figures) {
    SplitBy split = why.splitBy();
    if (split != null) {
      return adding(split, figures);
    }
    return placer() == null
        ? otherwise
        : "place them by something finer, since hashing the key would lose the order within one value";
  }

  private String adding(SplitBy split, boolean figures) {
    return Shown.text(
        "add %s to %s, which %skeeps order for each %s"
            .formatted(
                split.name(),
                placer() == null ? "the key" : "what the partitioner hashes",
                figures ? "gives " + Words.times(split.ratio()) + " and " : "",
                split.entity()));
  }

  /** One step finer is seldom enough, so a resolution is named only where its cells are known. */
  private String splitCells(String cells, String outcome, boolean figures) {
    Explanation.Finer finer = why.finer();
    if (finer != null && finer.isEnough()) {
      return "use resolution %s%s%s%s"
          .formatted(
              finer.resolution(),
              placer() == null ? "" : " in the partitioner",
              outcome,
              why.assignedUnevenly() && placer() == null
                  ? ", and a partitioner that assigns cells evenly"
                  : "");
    }
    if (placer() != null && finer == null) {
      return "place them by a finer resolution, since hashing the key would lose locality";
    }
    SplitBy split = why.splitBy();
    if (split != null) {
      return adding(split, figures);
    }
    return "spread %s over several partitions with hexskew plan%s"
        .formatted(
            cells,
            finer == null
                ? ", which can also find a fine enough resolution from positions"
                : outcome);
  }
}
