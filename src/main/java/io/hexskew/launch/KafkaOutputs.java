package io.hexskew.launch;

import io.hexskew.flink.sink.Outputs;
import io.hexskew.flink.sink.TopicOutputs;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.OutputTopics;
import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.model.InputException;
import io.hexskew.run.RunLayout;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The topics that a job publishes to. */
public record KafkaOutputs(@Nullable String alerts, @Nullable String windows, boolean exactlyOnce) {

  public boolean isEmpty() {
    return alerts == null && windows == null;
  }

  /**
   * Creates the topics where they are missing, and checks that they can be written.
   *
   * @param warnings receives what could not be checked
   */
  public Outputs open(
      KafkaAdmin admin, TopicSubscription judged, boolean live, Consumer<String> warnings) {
    Map<String, String> destinations = destinations(judged);
    destinations.values().forEach(topic -> OutputTopics.ensure(admin, topic).forEach(warnings));
    String prefix = transactionPrefix(judged, live);
    if (prefix != null) {
      OutputTopics.ensureTransactions(admin, destinations.values(), prefix);
    }
    return new TopicOutputs(admin.access(), destinations, prefix, true);
  }

  /** For a live job that starts while Kafka is away. */
  Outputs unchecked(KafkaAccess access, TopicSubscription judged) {
    return new TopicOutputs(access, destinations(judged), transactionPrefix(judged, true), false);
  }

  private Map<String, String> destinations(TopicSubscription judged) {
    if (alerts != null && alerts.equals(windows)) {
      throw new InputException(
          "Alerts and windows need a topic each: --alert-topic and --window-topic are the same.");
    }
    Map<String, String> destinations = new TreeMap<>();
    if (alerts != null) {
      destinations.put(RunLayout.ALERTS, alerts);
    }
    if (windows != null) {
      destinations.put(RunLayout.WINDOWS, windows);
    }
    for (String topic : destinations.values()) {
      if (judged.isNamed(topic)) {
        throw new InputException(
            "hexskew never writes to a topic that it judges, and "
                + topic
                + " is one. Name another for its output.");
      }
    }
    return destinations;
  }

  /**
   * Producers that share a prefix abort each other's transactions. A restarted job must do that to
   * its former self, but not to a job on other topics nor, from a backfill, to the live job.
   */
  private @Nullable String transactionPrefix(TopicSubscription judged, boolean live) {
    String topic = alerts == null ? windows : alerts;
    return exactlyOnce
        ? String.join("/", "hexskew", live ? "watch" : "backfill", topic, judged.label(), "")
        : null;
  }
}
