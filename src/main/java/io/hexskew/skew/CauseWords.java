package io.hexskew.skew;

/**
 * An incident's cause and next step in words that hold no key and no measured figure, so that they
 * stay the same while it lasts and may be a metric's labels. An alert's summary adds those.
 */
public record CauseWords(Explanation why) {
  /** What follows "because"; empty where the cause is unknown. */
  public String reason() {
    return reason("one " + unit(), "much larger than");
  }

  /** {@code lead} names the busiest cell or key, and {@code larger} compares record sizes. */
  String reason(String lead, String larger) {
    return switch (why.cause()) {
      case LARGE_RECORDS -> "its records are " + larger + " the others'";
      case UNKEYED ->
          switch (why.keys()) {
            case NONE_PINNED -> "it gets all the records that have no key";
            case NONE_BY_PLACE -> "the producer sends no key and picks partitions by place";
            case NONE_SPREAD -> "records with no key come to it more than to the others";
            default -> "most of its records have no readable cell in their key";
          };
      case NULL_ISLAND -> "most of its records are in the cell at 0°, 0°";
      case HOT_CELL, HOT_KEY -> lead + " is too busy for any one partition";
      case FEW_CELLS, FEW_KEYS -> "too few " + unit() + "s carry the traffic";
      case STALE_PARTITION_COUNT -> "the producer still hashes on an earlier partition count";
      case PARTITIONER -> "the partitioner sends it too many " + unit() + "s";
      case COLLISION -> "busy " + unit() + "s share it";
      case UNKNOWN -> "";
    };
  }

  public String step() {
    return step("");
  }

  /** {@code outcome} says what splitting or moving keys will leave. */
  String step(String outcome) {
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
      case HOT_CELL -> split("that cell", outcome) + "; more partitions will not help";
      case FEW_CELLS -> split("the busiest cells", outcome);
      case STALE_PARTITION_COUNT ->
          "restart the producer, so that it learns of the added partitions";
      case PARTITIONER -> "change the partitioner to one that hexskew plan finds even";
      case COLLISION -> "move a few " + unit() + "s, which hexskew plan picks" + outcome;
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

  private String unit() {
    return why.keys() == Explanation.Keys.OPAQUE ? "key" : "cell";
  }

  /** One step finer is seldom enough, so a resolution is named only where its cells are known. */
  private String split(String cells, String outcome) {
    Explanation.Finer finer = why.finer();
    String spread = "spread " + cells + " over several partitions with hexskew plan";
    if (finer == null) {
      return spread + ", which can also find a fine enough resolution from positions";
    }
    return finer.isEnough()
        ? "use resolution %s%s%s"
            .formatted(
                finer.resolution(),
                outcome,
                why.dealtUnevenly() ? ", and a partitioner that deals cells evenly" : "")
        : spread + outcome;
  }
}
