package io.hexskew.read;

import io.hexskew.count.PartitionLoad;
import io.hexskew.count.WindowSummary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that a reader has handed over. */
final class Handed {
  final List<String> dropped = new ArrayList<>();
  final List<Handover.Update> updates = new ArrayList<>();
  final Map<String, Split> splits = new TreeMap<>();
  final Map<String, Long> floors = new HashMap<>();

  void add(Handover handover) {
    dropped.addAll(handover.dropped());
    updates.addAll(handover.updates());
    splits.values().removeIf(split -> handover.dropped().contains(split.topicName()));
    for (Handover.Update update : handover.updates()) {
      update.splits().forEach(split -> splits.put(split.topicName() + "/" + split.id(), split));
      update.floor().ifPresent(floor -> floors.put(update.topic(), floor));
    }
  }

  long floor(String topic) {
    return floors.getOrDefault(topic, Long.MIN_VALUE);
  }

  Map<Long, Long> eventsByWindow(String topic) {
    Map<Long, Long> events = new TreeMap<>();
    updates.stream()
        .filter(update -> update.topic().equals(topic))
        .flatMap(update -> update.counts().stream())
        .map(counts -> WindowSummary.of(counts, 1))
        .forEach(
            summary ->
                events.merge(summary.window(), summary.total(PartitionLoad::events), Long::sum));
    return events;
  }

  <T> List<T> notices(Class<T> type) {
    return updates.stream()
        .flatMap(update -> update.notices().stream())
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }
}
