package io.hexskew.cli;

import io.hexskew.run.Origin;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Notes in a run folder how the command read its records. */
final class Origins {
  /** Listed one by one, so that no flag that holds a secret can reach a page. */
  private static final Set<String> KEPT =
      Set.of(
          "bootstrap-servers",
          "kafka-config",
          "config",
          "file",
          "time-field",
          "time-zone",
          "date-order",
          "partitions",
          "partitioner",
          "partitions-at",
          "routing",
          "grid",
          "key-field",
          "mask-keys",
          "cell-field",
          "lat-field",
          "lng-field",
          "resolution",
          "schema-registry",
          "value-schema",
          "window",
          "grace",
          "count",
          "from",
          "to",
          "threshold",
          "ratio-threshold",
          "consecutive",
          "min-events",
          "lasting-span",
          "lasting-ratio");

  private Origins() {}

  static Origin of(CommandSpec command) {
    SortedMap<String, List<String>> flags = new TreeMap<>();
    for (OptionSpec flag : command.commandLine().getParseResult().matchedOptionsSet()) {
      String name = flag.longestName().substring("--".length());
      boolean isSwitch = flag.type() == boolean.class;
      if (KEPT.contains(name) && (!isSwitch || flag.<Boolean>getValue())) {
        flags.put(name, isSwitch ? List.of() : flag.stringValues());
      }
    }
    return new Origin(flags);
  }
}
