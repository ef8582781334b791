package io.hexskew.cli.text;

import io.hexskew.key.Shown;
import io.hexskew.model.Words;
import io.hexskew.plan.OptionTable;
import io.hexskew.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A plan, for the terminal. */
public final class PlanText {
  private PlanText() {}

  public static List<String> lines(Plan plan) {
    Plan.Today today = plan.today();
    OptionTable table = new OptionTable(plan);
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s: %s%s. %s"
            .formatted(
                plan.topic(),
                Words.count(today.partitions(), "partition"),
                today.resolution() == null ? "" : ", resolution " + today.resolution(),
                today.summary()));
    lines.add(table.method());
    lines.add(
        ("The ratio is how many fair shares the busiest partition takes. " + table.basisNote())
            .strip());
    lines.add("");
    lines.addAll(options(plan, table));
    lines.add("");
    lines.addAll(plan.findings());
    plan.notes().forEach(note -> lines.add("Note: " + note));
    lines.add("");
    lines.add("Recommended: " + plan.recommendation());
    if (plan.routing() != null) {
      lines.add(plan.routing().summary());
    }
    return lines;
  }

  /** The command that puts the recommended table live. */
  public static String deploy(Plan plan, Path table) {
    return "Deploy: hexskew rollout %s --topic %s --bootstrap-servers BROKERS"
        .formatted(Shown.shellWord(table.toString()), Shown.shellWord(plan.topic()));
  }

  private static List<String> options(Plan plan, OptionTable table) {
    List<List<String>> rows = new ArrayList<>(List.of(table.headings()));
    plan.options().forEach(option -> rows.add(table.row(option)));
    Iterator<String> laidOut = TextTable.of(rows).iterator();
    List<String> lines = new ArrayList<>(List.of("  " + laidOut.next()));
    for (Plan.Option option : plan.options()) {
      String mark = option.id().equals(plan.recommended()) ? "> " : "  ";
      lines.add(
          mark + laidOut.next() + (option.score() == null ? ": not scored; " + option.note() : ""));
      if (option.score() != null && option.note() != null) {
        lines.add("    (" + option.note() + ")");
      }
    }
    return lines;
  }
}
