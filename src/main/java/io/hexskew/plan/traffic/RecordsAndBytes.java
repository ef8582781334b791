package io.hexskew.plan.traffic;

import io.hexskew.model.Alert.Basis;
import io.hexskew.skew.PartitionLoads;
import java.util.Arrays;

/** Records and bytes by partition. Mutable, for adding up. */
public record RecordsAndBytes(long[] events, long[] bytes) {
  public static RecordsAndBytes none(int partitions) {
    return new RecordsAndBytes(new long[partitions], new long[partitions]);
  }

  public static RecordsAndBytes sum(KeyRows rows, int partitions) {
    RecordsAndBytes sum = none(partitions);
    for (int i = 0; i < rows.size(); i++) {
      sum.add(rows.partitions()[i], rows.events()[i], rows.bytes()[i]);
    }
    return sum;
  }

  public int partitions() {
    return events.length;
  }

  public long[] of(Basis basis) {
    return basis == Basis.BYTES ? bytes : events;
  }

  public long total(Basis basis) {
    return PartitionLoads.total(of(basis));
  }

  public long most(Basis basis) {
    return Arrays.stream(of(basis)).max().orElse(0);
  }

  /** How many fair shares the busiest partition takes; 0 without traffic. */
  public double ratio(Basis basis) {
    return PartitionLoads.ratio(of(basis));
  }

  public void add(int partition, long moreEvents, long moreBytes) {
    events[partition] += moreEvents;
    bytes[partition] += moreBytes;
  }

  /** Adds other loads, wrapping around where those have more partitions. */
  public RecordsAndBytes add(RecordsAndBytes other) {
    for (int p = 0; p < other.partitions(); p++) {
      add(p % partitions(), other.events[p], other.bytes[p]);
    }
    return this;
  }

  /** Never below zero, which counts from a sample could otherwise be. */
  public RecordsAndBytes minus(RecordsAndBytes other) {
    RecordsAndBytes left = none(partitions());
    Arrays.setAll(left.events, p -> Math.max(0, events[p] - other.events[p]));
    Arrays.setAll(left.bytes, p -> Math.max(0, bytes[p] - other.bytes[p]));
    return left;
  }

  /** The same totals, spread evenly. {@code first} is the first partition to get an odd one. */
  public RecordsAndBytes evenlyOn(int partitions, int first) {
    RecordsAndBytes even = none(partitions);
    for (Basis basis : Basis.values()) {
      long total = total(basis);
      Arrays.setAll(
          even.of(basis),
          p ->
              total / partitions
                  + (Math.floorMod(p - first, partitions) < total % partitions ? 1 : 0));
    }
    return even;
  }

  KeyRows toRows() {
    int[] partitions = new int[partitions()];
    Arrays.setAll(partitions, p -> p);
    return new KeyRows(new long[partitions()], partitions, events, bytes);
  }
}
