package io.hexskew.finding;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.Remedy;
import io.hexskew.model.Window;
import io.hexskew.skew.CauseWords;
import io.hexskew.skew.Explanation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A hot partition and what it has too much of.
 *
 * @param alert the latest that named it, if any did
 */
record HotPartition(int partition, Alert.Basis basis, @Nullable Alert alert) {

  static HotPartition of(Alert alert) {
    return new HotPartition(alert.hotPartition(), alert.basis(), alert);
  }

  static HotPartition in(PartitionTotals totals, Alert.Basis basis) {
    return new HotPartition(totals.busiest(), basis, null);
  }

  /** The cause is the alert's. Without one, the windows from one time to another tell it. */
  Finding.Hot explained(TopicRun run, Instant from, Instant to, RangeLoad load) {
    List<Window> last = new ArrayList<>();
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
            if (window.events() > 0) {
              last.clear();
              last.add(window);
            }
          });
    }
    Cause cause = alert != null ? alert.cause() : cause(run, diagnosed, load);
    CauseWords words =
        new CauseWords(
            Explanation.ofWindow(alert != null ? alert.window() : last.get(0), partition, cause));
    return new Finding.Hot(partition, basis, cause, new Remedy(words.reason(), words.step(), null));
  }

  /** Only a window that breaches is diagnosed, and on few partitions none can. */
  private Cause cause(TopicRun run, Map<Cause, Integer> diagnosed, RangeLoad load) {
    if (basis == Alert.Basis.BYTES) {
      return Cause.LARGE_RECORDS;
    }
    diagnosed.remove(Cause.UNKNOWN);
    if (!diagnosed.isEmpty()) {
      return Collections.max(diagnosed.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
    if (2 * run.overview().sum(WindowDigest::unkeyed) > run.overview().all().total()) {
      return Cause.UNKEYED;
    }
    KeyShare key = load.busiestOn(partition);
    long own = key == null ? 0 : load.placing().records().on(partition).get(key.id());
    if (2 * own > load.records().at(partition)) {
      return load.keysAreCells() ? Cause.HOT_CELL : Cause.HOT_KEY;
    }
    return Cause.UNKNOWN;
  }
}
