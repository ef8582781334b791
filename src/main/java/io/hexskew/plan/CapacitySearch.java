package io.hexskew.plan;

import io.hexskew.key.Shown;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.InputException;
import io.hexskew.model.Plan;
import io.hexskew.model.Words;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.KeyRows;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.TopicTraffic;
import io.hexskew.plan.traffic.WindowTraffic;
import io.hexskew.routing.internal.KnownPartitioner;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the partition count at which no consumer passes half its capacity in any window. */
final class CapacitySearch {
  private static final int MOST_PARTITIONS = 10_000;

  /** Counts are tried one by one up to twice this, and in steps of one part in this beyond. */
  private static final int STEPS = 50;

  private final TopicTraffic traffic;
  private final KeyCensus census;
  private final ProducerModel producer;
  private final KnownPartitioner partitioner;
  private final Basis basis;
  private final double capacity;
  private final @Nullable String measuredOn;

  /** Half the capacity, in a window. */
  private final double limit;

  /** The windows that ruled a count out, which are the likeliest to rule out the next. */
  private final IntArrayList hard = new IntArrayList();

  private long partitionPeak;
  private long topicPeak;
  private long keyPeak;

  CapacitySearch(
      TopicTraffic traffic, KeyCensus census, ProducerModel producer, PlanOptions.Rate rate) {
    this.traffic = traffic;
    this.census = census;
    this.producer = producer;
    basis = rate.basis();
    capacity = rate.perSecond();
    measuredOn = rate.measuredOn();
    if (basis == Basis.BYTES && !traffic.hasBytes()) {
      throw new InputException("This run holds no bytes. Give --capacity in events a second.");
    }
    KnownPartitioner today = producer.partitioner();
    // A ring for each count tried would cost more than the whole plan.
    boolean usable = ProducerModel.hashesTheKey(today) && today != KnownPartitioner.RING;
    partitioner = usable ? today : KnownPartitioner.MURMUR2;
    limit = capacity / 2 * traffic.timeline().windowSeconds();
    traffic.forEach(0, traffic.timeline().size(), census, this::notePeaks);
  }

  boolean sufficesToday() {
    return partitionPeak < limit;
  }

  Plan.Capacity find() {
    String measured =
        measuredOn == null
            ? ""
            : "A member of %s was measured to handle %s events a second. "
                .formatted(Shown.text(measuredOn), perSecond(capacity));
    String today = measured + "Today's busiest partition peaks at " + rate(partitionPeak) + ". ";
    if (sufficesToday()) {
      int partitions = traffic.partitions();
      return answer(partitions, today + Words.count(partitions, "partition") + " will do.");
    }
    long fewest = (long) (topicPeak / limit) + 1;
    String even = " A perfectly even spread would need " + Words.number(fewest) + ".";
    if (producer.isSalted()) {
      return answer(null, today + "No count can be tested without the keys' salts." + even);
    }
    if (!producer.knowsKeys()) {
      return answer(null, today + "No count can be tested without the keys." + even);
    }
    if (keyPeak >= limit) {
      String alone = "one " + producer.noun() + " alone peaks at " + rate(keyPeak) + ".";
      return answer(null, today + "No partition count keeps that under 50%: " + alone + even);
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

  private void notePeaks(WindowTraffic window) {
    partitionPeak = Math.max(partitionPeak, window.found().most(basis));
    topicPeak = Math.max(topicPeak, window.found().total(basis));
    KeyRows rows = window.rows();
    Long2LongOpenHashMap byKey = new Long2LongOpenHashMap(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      long amount = rows.of(basis)[i];
      keyPeak = Math.max(keyPeak, byKey.addTo(rows.ids()[i], amount) + amount);
    }
  }

  /** Load does not fall steadily as partitions are added, so every count is tried in turn. */
  private @Nullable Integer search(long fewest) {
    long count = Math.max(fewest, traffic.partitions());
    for (; count <= MOST_PARTITIONS; count += Math.max(1, count / STEPS)) {
      int partitions = (int) count;
      if (hard.intStream().allMatch(w -> fits(w, partitions)) && fitsAll(partitions)) {
        return partitions;
      }
    }
    return null;
  }

  private boolean fitsAll(int partitions) {
    int before = hard.size();
    IntStream.range(0, traffic.timeline().size())
        .filter(w -> !fits(w, partitions))
        .findFirst()
        .ifPresent(w -> hard.add(0, w));
    return hard.size() == before;
  }

  private boolean fits(int position, int partitions) {
    WindowTraffic window = traffic.window(position, census);
    if (window.found().total(basis) < limit) {
      return true;
    }
    LongToIntFunction hash = producer.hashing(partitioner, partitions);
    RecordsAndBytes loads = window.rest(partitions, true);
    KeyRows rows = window.rows();
    for (int i = 0; i < rows.size(); i++) {
      int to = hash.applyAsInt(rows.ids()[i]);
      loads.add(to, rows.events()[i], rows.bytes()[i]);
      if (loads.of(basis)[to] >= limit) {
        return false;
      }
    }
    return loads.most(basis) < limit;
  }

  private String rate(long perWindow) {
    double perSecond = perWindow / traffic.timeline().windowSeconds();
    return "%s %s a second, %s of capacity"
        .formatted(
            perSecond(perSecond),
            basis == Basis.BYTES ? "bytes" : "events",
            Math.round(100 * perSecond / capacity) + "%");
  }

  private static String perSecond(double rate) {
    return rate < 100 ? Words.decimal(rate, 2) : Words.number(Math.round(rate));
  }

  private Plan.Capacity answer(@Nullable Integer partitions, String summary) {
    return basis == Basis.BYTES
        ? new Plan.Capacity(null, capacity, partitions, summary)
        : new Plan.Capacity(capacity, null, partitions, summary);
  }
}
