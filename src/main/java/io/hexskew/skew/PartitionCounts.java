package io.hexskew.skew;

import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * How many partitions to score. Producers take minutes to notice added partitions, and until they
 * do, counting those as empty would invent skew.
 *
 * @param pending changes that are known and not yet in force
 */
public record PartitionCounts(int current, Change[] pending) {
  public record Change(long since, int partitions) {}

  public static PartitionCounts of(List<Scope.Width> planned) {
    Change[] later =
        planned.stream()
            .skip(1)
            .map(w -> new Change(w.since().toEpochMilli(), w.partitions()))
            .toArray(Change[]::new);
    return new PartitionCounts(planned.get(0).partitions(), later);
  }

  /** What was expected for a later time is void: the topic has been made again since. */
  public PartitionCounts with(Notice.Resized resized) {
    Change change = new Change(resized.since(), resized.partitions());
    Stream<Change> earlier = Stream.of(pending).filter(other -> other.since() <= change.since());
    return new PartitionCounts(
        current, Stream.concat(earlier, Stream.of(change)).toArray(Change[]::new));
  }

  /** The widths as of the window at {@code start}, whose records lie on the first {@code used}. */
  public PartitionCounts at(long start, int used) {
    int partitions = current;
    int applied = 0;
    while (applied < pending.length && (pending[applied].since() <= start || used > partitions)) {
      partitions = pending[applied++].partitions();
    }
    return new PartitionCounts(partitions, Arrays.copyOfRange(pending, applied, pending.length));
  }
}
