package io.hexskew.testing;

import io.hexskew.finding.Finding;
import io.hexskew.finding.KeyShare;
import io.hexskew.finding.RangeLoad;
import io.hexskew.finding.TopicRun;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Compares what two runs published. */
public final class Results {
  private Results() {}

  /** Records hold arrays, so they are compared as JSON. Repeats of at-least-once delivery go. */
  public static List<String> json(Collection<?> records) {
    return records.stream().map(Json::write).distinct().toList();
  }

  public static List<Window> until(Instant end, List<Window> windows) {
    return windows.stream().filter(window -> !window.end().isAfter(end)).toList();
  }

  public static long events(List<Window> windows) {
    return windows.stream().mapToLong(Window::events).sum();
  }

  public static Finding findings(RunFolder run, String topic) {
    return Finding.of(run, topic);
  }

  /** Each cell's records over the whole run, on all partitions together. */
  public static Map<Long, Long> cellTotals(RunFolder run, String topic) {
    return TopicRun.of(run, topic).load(Alert.Basis.RECORDS).cells().records().totals();
  }

  public static KeyShare busiestKey(RunFolder run, String topic) {
    RangeLoad load = TopicRun.of(run, topic).load(Alert.Basis.RECORDS);
    return load.busiest(load.keys(), 1).get(0);
  }
}
