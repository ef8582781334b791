package io.hexskew.skew;

import io.hexskew.key.Shown;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.SplitBy;
import io.hexskew.model.Words;
import java.util.Arrays;
import java.util.Optional;

/** Whole sentences about what placed a topic's records, whether or not it has an incident. */
public final class PlacingWords {
  private PlacingWords() {}

  /** Whether a producer still leaves out the added partitions, given the records of each. */
  public static boolean isStale(Placing placing, long[] records) {
    Integer earlier = placing.stalePartitions();
    return earlier != null
        && earlier < records.length
        && Arrays.stream(records).skip(earlier).allMatch(count -> count == 0);
  }

  /** Empty where the key places the records as usual, or nothing is known. */
  public static Optional<String> placement(Placing placing, long[] records) {
    PlacedBy by = placing.placedBy();
    if (isStale(placing, records)) {
      return Optional.of(
          "The producer still hashes on %s of the %s partitions: restart the producer, or correct the partition count in its settings."
              .formatted(placing.stalePartitions(), records.length));
    }
    long[] used = Arrays.stream(records).filter(count -> count > 0).toArray();
    if (placing.kind() == Placing.Kind.NOTHING && used.length > 0) {
      boolean even = new SkewScores(used).ratio() < Rule.DEFAULT.calmRatio();
      return Optional.of(
          "The key places nothing: the same keys are on many partitions. %s of %s partitions are in use%s."
              .formatted(used.length, records.length, even ? ", evenly" : ""));
    }
    if (by == null || placing.kind() == Placing.Kind.GROUP) {
      return Optional.empty();
    }
    String loss =
        by.table() != null
            ? ""
            : by.grid() != null
                ? " Hashing the key would lose locality."
                : " Hashing the key would lose the order within one value of it.";
    return Optional.of("Records are placed by " + Shown.text(by.name()) + "." + loss);
  }

  public static Optional<String> split(Placing placing) {
    SplitBy split = placing.splitBy();
    return split == null
        ? Optional.empty()
        : Optional.of(
            Shown.text(
                "Adding %s to %s gives %s, and keeps order for each %s."
                    .formatted(
                        split.name(),
                        placing.replacesKey() ? "what the partitioner hashes" : "the key",
                        Words.times(split.ratio()),
                        split.entity())));
  }
}
