package io.hexskew.testing;

import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.run.Findings;
import io.hexskew.run.RunFolder;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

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

  public static Findings findings(RunFolder run, String topic) {
    return Findings.of(run.read(topic));
  }
}
