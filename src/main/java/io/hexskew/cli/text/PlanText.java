package io.hexskew.cli.text;

import io.hexskew.model.Plan;
import io.hexskew.model.Words;
import io.hexskew.plan.page.OptionTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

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
    Stream.of(plan.simulated(), plan.finding(), table.method())
        .filter(Objects::nonNull)
        .forEach(lines::add);
    lines.add(
        ("The ratio is how many fair shares the busiest partition takes. " + table.basisNote())
            .strip());
    lines.add("");
    lines.addAll(options(plan, table));
    lines.add("");
    lines.addAll(plan.findings());
    table.passedOver().forEach(reason -> lines.add("Passed over: " + reason));
    plan.notes().forEach(note -> lines.add("Note: " + note));
    lines.add("");
    lines.add((plan.recommended() == null ? "" : "Recommended: ") + plan.recommendation());
    for (Plan.Option option : plan.offered()) {
      if (!option.id().equals(plan.recommended())) {
        lines.addAll(List.of("", "Choice: " + table.outcome(option)));
      }
      lines.addAll(instructions(option));
    }
    return lines;
  }

  private static List<String> instructions(Plan.Option option) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < option.steps().size(); i++) {
      Plan.Step step = option.steps().get(i);
      lines.add("  " + (i + 1) + ". " + step.text());
      Stream.ofNullable(step.code())
          .flatMap(String::lines)
          .forEach(line -> lines.add("       " + line));
    }
    lines.add("  The cost:");
    option.costs().forEach(cost -> lines.add("  - " + cost));
    return lines;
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
