package io.hexskew.count;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.TriedKey;
import io.hexskew.routing.internal.KnownPartitioner;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Places records as if fields of their value were the key: each alone, and joined to today's. */
public record KeyTrials(List<String> paths, KnownPartitioner partitioner, int partitions) {
  private static final int MISSING = -1;

  /** One record's partition under each trial. */
  public record Outcome(KeyTrials trials, int[] partitions) {}

  public boolean isEmpty() {
    return paths.isEmpty();
  }

  /** The fields are empty where the record lacks them. */
  public Outcome place(byte @Nullable [] key, String[] fields) {
    byte[] today = key == null ? new byte[0] : key;
    int[] placed = new int[2 * fields.length];
    for (int i = 0; i < fields.length; i++) {
      byte[] alone = fields[i].getBytes(UTF_8);
      byte[] joined =
          ByteBuffer.allocate(today.length + 1 + alone.length)
              .put(today)
              .put((byte) '#')
              .put(alone)
              .array();
      placed[2 * i] =
          alone.length == 0 ? MISSING : partitioner.partition(alone, Cells.NONE, partitions);
      placed[2 * i + 1] =
          alone.length == 0 ? MISSING : partitioner.partition(joined, Cells.NONE, partitions);
    }
    return new Outcome(this, placed);
  }

  Sums sums() {
    return new Sums(this);
  }

  /** The outcomes of one window. */
  static final class Sums {
    private final KeyTrials trials;
    private final long[][] counts;
    private final long[][] bytes;
    private final long[] moved;
    private final long[] missing;

    private Sums(KeyTrials trials) {
      this.trials = trials;
      moved = new long[2 * trials.paths.size()];
      missing = new long[moved.length];
      counts = new long[moved.length][trials.partitions];
      bytes = new long[moved.length][trials.partitions];
    }

    void add(Outcome outcome, int today, int size, long weight) {
      for (int trial = 0; trial < moved.length; trial++) {
        boolean lacks = outcome.partitions[trial] == MISSING;
        int partition = lacks ? today % trials.partitions : outcome.partitions[trial];
        counts[trial][partition] += weight;
        bytes[trial][partition] += weight * size;
        moved[trial] += partition == today ? 0 : weight;
        missing[trial] += lacks ? weight : 0;
      }
    }

    TriedKey[] results() {
      return IntStream.range(0, moved.length)
          .mapToObj(
              i ->
                  new TriedKey(
                      trials.paths.get(i / 2),
                      i % 2 == 1,
                      counts[i],
                      bytes[i],
                      moved[i],
                      missing[i]))
          .toArray(TriedKey[]::new);
    }
  }
}
