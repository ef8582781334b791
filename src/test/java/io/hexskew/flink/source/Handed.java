package io.hexskew.flink.source;

import io.hexskew.count.PartitionLoad;
import io.hexskew.count.WindowSummary;
import io.hexskew.flink.message.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All that a reader has handed over. */
final class Handed {
  final List<Message> messages = new ArrayList<>();
  final Map<String, PartitionSplit> splits = new TreeMap<>();
  final Map<String, Long> floors = new HashMap<>();

  void add(Handover handover) {
    messages.addAll(handover.messages());
    splits.values().removeIf(split -> handover.dropped().contains(split.topicName()));
    handover.splits().forEach(split -> splits.put(split.splitId(), split));
    handover.progress().forEach((topic, progress) -> floors.put(topic, progress.floor()));
  }

  long floor(String topic) {
    return floors.getOrDefault(topic, Long.MIN_VALUE);
  }

  Map<Long, Long> eventsByWindow(String topic) {
    Map<Long, Long> events = new TreeMap<>();
    only(Message.Counted.class, messages.stream())
        .filter(counted -> counted.topic().equals(topic))
        .map(counted -> WindowSummary.of(counted.counts(), 1))
        .forEach(
            summary ->
                events.merge(summary.window(), summary.total(PartitionLoad::events), Long::sum));
    return events;
  }

  <T> List<T> notices(Class<T> type) {
    return only(type, only(Message.Noticed.class, messages.stream()).map(Message.Noticed::notice))
        .toList();
  }

  private static <T> Stream<T> only(Class<T> type, Stream<?> values) {
    return values.filter(type::isInstance).map(type::cast);
  }
}
