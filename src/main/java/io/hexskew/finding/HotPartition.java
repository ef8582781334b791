package io.hexskew.finding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.Remedy;
import io.hexskew.model.Scope;
import io.hexskew.model.SplitBy;
import io.hexskew.skew.CauseWords;
import io.hexskew.skew.Explanation;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A hot partition and what it has too much of.
 *
 * @param alert the latest of its incident, if it has one
 */
record HotPartition(int partition, Alert.Basis basis, @Nullable Alert alert) {

  static HotPartition of(Alert alert) {
    return new HotPartition(alert.hotPartition(), alert.basis(), alert);
  }

  static HotPartition in(PartitionTotals totals, Alert.Basis basis) {
    return new HotPartition(totals.busiest(), basis, null);
  }

  /** The cause and the remedy are the alert's. Without one, these windows tell them. */
  Finding.Hot explained(TopicRun run, Instant from, Instant to, RangeLoad load) {
    Map<Cause, Integer> diagnosed = new EnumMap<>(Cause.class);
    if (alert == null) {
      run.forEachWindow(
          from,
          to,
          window -> {
            Diagnosis diagnosis = window.diagnosis();
            if (diagnosis != null && diagnosis.partition() == partition) {
              diagnosed.merge(diagnosis.cause(), 1, Integer::sum);
            }
          });
    }
    Cause cause = alert != null ? alert.cause() : cause(run, diagnosed, load);
    Explanation why =
        Explanation.ofSums(
                load.records().byPartition(),
                partition,
                cause,
                keys(run, cause, load),
                load.busiest(load.placing(), 1).stream().mapToDouble(KeyShare::share).sum())
            .under(run.scope().placing());
    CauseWords words = new CauseWords(why);
    boolean told = alert != null && alert.remedy() != null && alert.cause() == why.cause();
    Remedy remedy =
        told
            ? requireNonNull(requireNonNull(alert).remedy())
            : new Remedy(words.reason(), words.step(), null);
    SplitBy split = told ? requireNonNull(alert).splitBy() : why.splitBy();
    if (why.keys() == Explanation.Keys.NONE_SPREAD) {
      Instant since = alert == null ? run.start() : alert.since();
      remedy = requireNonNullElse(new StickyBatches(run, since, to).remedy(words.step()), remedy);
    }
    return new Finding.Hot(partition, basis, why.cause(), remedy, split);
  }

  /** Only a window that breaches is diagnosed, and on few partitions none can. */
  private Cause cause(TopicRun run, Map<Cause, Integer> diagnosed, RangeLoad load) {
    if (basis == Alert.Basis.BYTES) {
      return Cause.LARGE_RECORDS;
    }
    boolean doubted = diagnosed.remove(Cause.UNKNOWN) != null;
    if (!diagnosed.isEmpty()) {
      return Collections.max(diagnosed.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
    if (2 * run.overview().sum(WindowDigest::unkeyed) > run.overview().all().total()) {
      return Cause.UNKEYED;
    }
    KeyShare key = load.busiestOn(partition);
    long own = key == null ? 0 : load.placing().records().on(partition).get(key.id());
    if (2 * own > load.records().at(partition) || own >= run.limit() * load.records().fairShare()) {
      return load.keysAreCells() ? Cause.HOT_CELL : Cause.HOT_KEY;
    }
    // No key is too busy, so several share the partition, if keys stay on theirs.
    return !doubted && key != null && own == key.records() ? Cause.COLLISION : Cause.UNKNOWN;
  }

  private Explanation.Keys keys(TopicRun run, Cause cause, RangeLoad load) {
    boolean keyed = !load.placing().records().isEmpty();
    boolean cells = keyed && load.keysAreCells() && run.scope().keys() != null;
    if (cause == Cause.UNKEYED) {
      double pinned =
          (double) run.overview().all().at(partition)
              / Math.max(1, run.overview().sum(WindowDigest::unkeyed));
      return cells
          ? Explanation.Keys.BROKEN
          : pinned >= Scope.Keying.CONVINCING
              ? Explanation.Keys.NONE_PINNED
              : Explanation.Keys.NONE_SPREAD;
    }
    if (!keyed) {
      return Explanation.Keys.UNREAD;
    }
    if (cause == Cause.UNKNOWN && load.sampled()) {
      return Explanation.Keys.UNSETTLED;
    }
    return load.keysAreCells() ? Explanation.Keys.CELLS : Explanation.Keys.OPAQUE;
  }
}
