package io.hexskew.flink.operator;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;

/** The gauges that share some labels. Unlike those of a metric group, they can be removed. */
final class GaugeScope {
  private static final String PREFIX = "h3_partition_skew_";

  private final MetricGroup parent;
  private final String[] labels;
  private final MetricGroup group;

  /** {@code labels} alternates names and values. The first pair tells this scope from others. */
  GaugeScope(MetricGroup parent, String... labels) {
    this.parent = parent;
    this.labels = labels;
    MetricGroup innermost = parent;
    for (int i = 0; i < labels.length; i += 2) {
      innermost = innermost.addGroup(labels[i], labels[i + 1]);
    }
    group = innermost;
  }

  /** A scope within this one, which is removed with it. */
  GaugeScope with(String... labels) {
    return new GaugeScope(group, labels);
  }

  GaugeScope gauge(String name, DoubleSupplier value) {
    group.gauge(PREFIX + name, (Gauge<Double>) value::getAsDouble);
    return this;
  }

  /**
   * Flink has no public way to do this. Closing a group unregisters its metrics, as in the Kafka
   * connector. Its parent would still hold a kilobyte for each topic or group that there ever was.
   */
  void remove() {
    if (parent.addGroup(labels[0], labels[1]) instanceof AbstractMetricGroup<?> closing) {
      closing.close();
      MetricGroup byValue = parent.addGroup(labels[0]);
      synchronized (byValue) {
        try {
          ((Map<?, ?>) FieldUtils.readField(byValue, "groups", true)).remove(labels[1]);
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
  }

  /** One scope for each of a changing set of things. */
  static final class Each<K> {
    private final Map<K, GaugeScope> scopes = new HashMap<>();
    private final Function<K, GaugeScope> register;

    Each(Function<K, GaugeScope> register) {
      this.register = register;
    }

    GaugeScope get(K key) {
      return requireNonNull(scopes.get(key));
    }

    void show(Set<K> present) {
      scopes.forEach(
          (key, scope) -> {
            if (!present.contains(key)) {
              scope.remove();
            }
          });
      scopes.keySet().retainAll(present);
      present.forEach(key -> scopes.computeIfAbsent(key, register));
    }
  }
}
