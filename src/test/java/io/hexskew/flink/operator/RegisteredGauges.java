package io.hexskew.flink.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** Keeps the gauges of a metric group, each under {@code /LABEL_VALUE/.../NAME}. */
final class RegisteredGauges {
  private final Map<String, Gauge<?>> gauges = new HashMap<>();

  MetricGroup root() {
    return group("");
  }

  Map<String, Double> values() {
    Map<String, Double> values = new TreeMap<>();
    gauges.forEach((name, gauge) -> values.put(name, (Double) gauge.getValue()));
    return values;
  }

  private MetricGroup group(String path) {
    return new UnregisteredMetricsGroup() {
      @Override
      public MetricGroup addGroup(String key, String value) {
        return group(path + "/" + value);
      }

      @Override
      public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
        assertThat(gauges.put(path + "/" + name, gauge)).as("registered twice").isNull();
        return gauge;
      }
    };
  }
}
