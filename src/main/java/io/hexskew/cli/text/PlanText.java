package io.hexskew.cli.text;

import io.hexskew.model.Words;
import io.hexskew.plan.OptionTable;
import io.hexskew.plan.Plan;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A plan, for the terminal. */
public final class PlanText {
  private PlanText() {}

  public static List<String> lines(Plan plan) {
    Plan.Today today = plan.today();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s: %s, resolution %d. %s"
            .formatted(
                plan.topic(),
                Words.count(today.partitions(), "partition"),
                today.resolution(),
                today.summary()));
    lines.add(OptionTable.method(plan));
    lines.add("");
    lines.addAll(table(plan));
    lines.add("");
    lines.addAll(plan.findings());
    plan.notes().forEach(note -> lines.add("Note: " + note));
    lines.add("");
    lines.add("Recommended: " + plan.recommendation());
    return lines;
  }

  private static List<String> table(Plan plan) {
    List<List<String>> rows = new ArrayList<>(List.of(OptionTable.HEADINGS));
    plan.options().forEach(option -> rows.add(OptionTable.row(option)));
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
