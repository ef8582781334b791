package io.hexskew.flink.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.NoOpMetricRegistry;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.metrics.groups.GenericMetricGroup;

/** Keeps the gauges of a real metric group, each under {@code /LABEL_VALUE/.../NAME}. */
final class RegisteredGauges extends NoOpMetricRegistry {
  private final Map<String, Gauge<?>> gauges = new HashMap<>();
  private final MetricGroup root = new GenericMetricGroup(this, null, "operator");

  MetricGroup root() {
    return root;
  }

  Map<String, Double> values() {
    Map<String, Double> values = new TreeMap<>();
    gauges.forEach((name, gauge) -> values.put(name, (Double) gauge.getValue()));
    return values;
  }

  @Override
  @SuppressWarnings("rawtypes") // As Flink declares it.
  public void register(Metric metric, String name, AbstractMetricGroup group) {
    assertThat(gauges.put(path(group, name), (Gauge<?>) metric)).as("registered twice").isNull();
  }

  @Override
  @SuppressWarnings("rawtypes") // As Flink declares it.
  public void unregister(Metric metric, String name, AbstractMetricGroup group) {
    assertThat(gauges.remove(path(group, name))).isSameAs(metric);
  }

  private static String path(MetricGroup group, String name) {
    StringBuilder path = new StringBuilder();
    String[] scope = group.getScopeComponents();
    for (int value = 2; value < scope.length; value += 2) {
      path.append('/').append(scope[value]);
    }
    return path + "/" + name.replace("h3_partition_skew_", "");
  }
}
