package io.hexskew.skew;

import io.hexskew.model.GroupLag;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.History;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Made-up windows of twelve partitions, in each of which 100 records is the ordinary load. */
final class Traffic {
  static final int PARTITIONS = 12;
  static final int HOUR = 12;
  static final int DAY = 24 * HOUR;
  static final long HOT_CELL = History.cell(999);
  static final Consumer<Evaluated.Counts> EVEN = counts -> counts.even(100);
  static final Consumer<Evaluated.Counts> NOTHING = counts -> {};

  private Traffic() {}

  /** One cell adds so many records to a partition: 200 give 2.6 fair shares, 900 give 5.7. */
  static Consumer<Evaluated.Counts> hot(int partition, long records) {
    return EVEN.andThen(counts -> counts.add(HOT_CELL, partition, records, 100));
  }

  /** Ten more records on a partition, of this size. */
  static Consumer<Evaluated.Counts> large(int partition, int size) {
    return EVEN.andThen(counts -> counts.add(History.cell(500 + partition), partition, 10, size));
  }

  /** A group that is 90 seconds behind on these partitions, and keeps up with the others. */
  static Map<String, GroupLag> behindOn(Integer... partitions) {
    List<Boolean> behind =
        IntStream.range(0, PARTITIONS).mapToObj(List.of(partitions)::contains).toList();
    return Map.of(
        "eta",
        new GroupLag(
            "eta",
            false,
            Collections.nCopies(PARTITIONS, 0L),
            behind.stream().map(lags -> lags ? 90.0 : 0.0).toList(),
            behind,
            behind.stream().map(lags -> lags ? 1.0 : 0.0).toList(),
            null,
            null,
            null,
            null,
            null,
            null));
  }
}
