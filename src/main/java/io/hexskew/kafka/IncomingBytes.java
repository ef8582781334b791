package io.hexskew.kafka;

import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;

/** What one consumer has received from the network, compressed and with all that it discarded. */
public final class IncomingBytes {
  private final List<? extends Metric> totals;
  private long taken;

  public IncomingBytes(Consumer<?, ?> consumer) {
    totals =
        consumer.metrics().values().stream()
            .filter(metric -> metric.metricName().name().equals("incoming-byte-total"))
            .filter(metric -> metric.metricName().group().equals("consumer-metrics"))
            .toList();
  }

  /** The bytes since the last call. */
  public long take() {
    long before = taken;
    taken = 0;
    for (Metric total : totals) {
      taken += ((Number) total.metricValue()).longValue();
    }
    return taken - before;
  }
}
