package io.hexskew.plan;

import io.hexskew.model.Plan;
import io.hexskew.routing.internal.RoutingTable;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Options for {@link Planner}, as the command's flags would give them. */
public final class Plans {
  public static final Path OUT = Path.of("/plans/rides");
  public static final PlanOptions DEFAULT = new PlanOptions(false, null, null, null, OUT);
  public static final PlanOptions SPREAD = new PlanOptions(true, null, null, null, OUT);

  private Plans() {}

  static PlanOptions consumers(int members) {
    return new PlanOptions(false, null, members, null, OUT);
  }

  static PlanOptions inForce(RoutingTable table) {
    return new PlanOptions(false, null, null, table, OUT);
  }

  /** What a shell passes to {@code hexskew} when it is given this command. */
  static List<String> arguments(String command) throws IOException {
    String script = "BROKERS=b:9092; hexskew() { printf '%s\\n' \"$@\"; }; " + command;
    try (BufferedReader out =
        new ProcessBuilder("sh", "-c", script).start().inputReader(StandardCharsets.UTF_8)) {
      return out.lines().toList();
    }
  }

  /** All that an option tells the user to do and to copy. */
  static String steps(Plan.Option option) {
    return option.steps().stream()
        .map(step -> step.text() + "\n" + Objects.toString(step.code(), ""))
        .collect(Collectors.joining("\n"));
  }
}
