package io.hexskew.plan;

import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.skew.SkewScores;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Finds the partition count at which no consumer passes half its capacity in any window. */
final class Sizing {
  private static final int MOST_PARTITIONS = 10_000;

  /** Counts are tried one by one up to twice this, and in steps of one part in this beyond. */
  private static final int STEPS = 50;

  private final CellTraffic traffic;
  private final Producer producer;
  private final KnownPartitioner partitioner;
  private final double capacity;

  /** Half the capacity, in events per window. */
  private final double limit;

  /** The windows known to be hard, held in memory to rule counts out without reading the run. */
  private final Map<Integer, List<Batch>> hard = new HashMap<>();

  Sizing(CellTraffic traffic, Producer producer, double capacity) {
    this.traffic = traffic;
    this.producer = producer;
    this.capacity = capacity;
    KnownPartitioner today = producer.partitioner();
    // A ring for each count tried would cost more than the whole plan.
    boolean usable = Candidates.hashesTheKey(today) && today != KnownPartitioner.RING;
    partitioner = usable ? today : KnownPartitioner.MURMUR2;
    limit = capacity / 2 * traffic.timeline().windowSeconds();
  }

  boolean sufficesToday() {
    return peak(window -> max(window.counts())) < limit;
  }

  Plan.Capacity find() {
    long busiest = peak(window -> max(window.counts()));
    String today = "Today's busiest partition peaks at " + rate(busiest) + ". ";
    if (sufficesToday()) {
      int partitions = traffic.partitions();
      return answer(partitions, today + Words.count(partitions, "partition") + " will do.");
    }
    long fewest = (long) (peak(Window::events) / limit) + 1;
    String even = " A perfectly even spread would need " + Words.number(fewest) + ".";
    if (producer.keys() == Producer.Keys.VARYING) {
      return answer(null, today + "No count can be tested without the keys' salts." + even);
    }
    if (traffic.cellPeak() >= limit) {
      String cell = "one cell alone peaks at " + rate(traffic.cellPeak()) + ".";
      return answer(null, today + "No partition count keeps that under 50%: " + cell + even);
    }
    Integer found = search(fewest);
    String result =
        found == null
            ? "No count up to %s keeps that under 50%% with %s."
                .formatted(Words.number(MOST_PARTITIONS), partitioner.label())
            : "%s keep that under 50%% with %s."
                .formatted(Words.count(found, "partition"), partitioner.label());
    return answer(found, today + result + even);
  }

  /** Load does not fall steadily as partitions are added, so every count is tried in turn. */
  private @Nullable Integer search(long fewest) {
    long count = Math.max(fewest, traffic.partitions());
    for (; count <= MOST_PARTITIONS; count += Math.max(1, count / STEPS)) {
      int partitions = (int) count;
      if (hard.keySet().stream().allMatch(w -> fits(w, partitions)) && fitsAll(partitions)) {
        return partitions;
      }
    }
    return null;
  }

  private boolean fits(int window, int partitions) {
    long[] counts = Arrays.copyOf(traffic.unkeyed(window), partitions);
    for (Batch batch : hard.getOrDefault(window, List.of())) {
      for (int i = 0; i < batch.cells().length; i++) {
        int to = producer.partition(traffic.cell(batch.cells()[i]), partitioner, partitions);
        counts[to] += batch.events()[i];
        if (counts[to] >= limit) {
          return false;
        }
      }
    }
    return max(counts) < limit;
  }

  /** Replays the whole run. Where that fails, its worst window joins the hard ones. */
  private boolean fitsAll(int partitions) {
    Ledger ledger =
        Ledger.replay(traffic, List.of(producer.hashed(partitioner, partitions)), 0).get(0);
    long[] peaks = new long[traffic.timeline().size()];
    Arrays.setAll(peaks, w -> max(ledger.counts(w)));
    int worst = new SkewScores(peaks).hottest();
    if (peaks[worst] < limit) {
      return true;
    }
    List<Batch> batches = new ArrayList<>();
    traffic.forEach(
        worst,
        batch -> {
          if (batch.window() == worst) {
            batches.add(batch);
          }
        });
    hard.put(worst, batches);
    return false;
  }

  private long peak(ToLongFunction<Window> measure) {
    return traffic.timeline().windows().stream().mapToLong(measure).max().orElse(0);
  }

  private String rate(long perWindow) {
    double perSecond = perWindow / traffic.timeline().windowSeconds();
    return "%s events a second, %s of capacity"
        .formatted(
            perSecond < 100 ? Words.decimal(perSecond, 2) : Words.number(Math.round(perSecond)),
            Words.percent(perSecond / capacity));
  }

  private Plan.Capacity answer(@Nullable Integer partitions, String summary) {
    return new Plan.Capacity(capacity, partitions, summary);
  }

  private static long max(long[] counts) {
    return Arrays.stream(counts).max().orElse(0);
  }
}
