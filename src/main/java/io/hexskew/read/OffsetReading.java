package io.hexskew.read;

import io.hexskew.count.MarkerCheck;
import io.hexskew.count.MarkerCheck.Extent;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowOffsets;
import io.hexskew.count.WindowReading;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.model.Rule;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts windows by their offsets. It fetches only to check window ends that look wrong, and to
 * look for transaction markers on a partition that looks hot.
 */
final class OffsetReading extends LookUpReading {
  /** A hot partition that had no transaction markers is looked at again after this long. */
  private static final long MARKERS_AGAIN = Duration.ofHours(1).toMillis();

  OffsetReading(KafkaAdmin admin, PartitionSampler sampler, SchemaCache schemas) {
    super(admin, sampler, schemas);
  }

  @Override
  WindowPolicy policy(TopicReader topic) {
    return new Policy(topic.options().scoring().rule());
  }

  @Override
  int weight(int partitions) {
    return 1 + partitions / 4;
  }

  private static final class Policy implements WindowPolicy {
    private final Rule rule;

    /** By partition, the window from which it must be checked for markers again. */
    private final Map<Integer, Long> checkedUntil = new HashMap<>();

    private boolean markers;
    private boolean mayRead = true;

    Policy(Rule rule) {
      this.rule = rule;
    }

    @Override
    public WindowReading begin(WindowEnds.Found window, boolean late) {
      return new MarkerCheck(window.offsets(), extent(window.offsets()));
    }

    @Override
    public List<PartialCounts> end(WindowEnds.Found window, WindowReading reading) {
      markers = window.offsets().total() > 0 ? reading.foundMarkers() : markers;
      return reading.counts();
    }

    @Override
    public boolean hasMarkers() {
      return markers;
    }

    @Override
    public boolean readingRefused() {
      boolean isNews = mayRead;
      mayRead = false;
      return isNews;
    }

    @Override
    public boolean mayRead() {
      return mayRead;
    }

    @Override
    public boolean needsOnlyEnds() {
      return true;
    }

    private Extent extent(WindowOffsets offsets) {
      if (!mayRead) {
        return Extent.REFUSED;
      }
      if (markers) {
        return Extent.EVERY_PARTITION;
      }
      if (!looksSkewed(offsets, rule)) {
        return Extent.NOTHING;
      }
      WindowOffsets.Range hot =
          Collections.max(offsets.ranges(), Comparator.comparingLong(WindowOffsets.Range::size));
      if (offsets.window() < checkedUntil.getOrDefault(hot.partition(), Long.MIN_VALUE)) {
        return Extent.NOTHING;
      }
      if (hot.size() > WindowEnds.FEW) {
        checkedUntil.put(hot.partition(), offsets.window() + MARKERS_AGAIN);
      }
      return Extent.BUSIEST_FIRST;
    }
  }
}
