package io.hexskew.cli.text;

import io.hexskew.key.Shown;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.Words;
import io.hexskew.why.GroupAnswer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What {@code why} prints: a paragraph for each group that needs attention, and the rest by name.
 */
public final class WhyText {

  private WhyText() {}

  public static String of(List<GroupAnswer> answers) {
    if (answers.isEmpty()) {
      return "No consumer group was found. Only those on which you have Describe are listed.\n";
    }
    Map<GroupFinding, List<GroupAnswer>> byFinding =
        answers.stream()
            .collect(
                Collectors.groupingBy(
                    answer -> answer.diagnosis().finding(), TreeMap::new, Collectors.toList()));
    StringBuilder text = new StringBuilder();
    byFinding.forEach(
        (finding, groups) -> {
          if (finding == GroupFinding.KEEPING_UP && groups.size() > 1) {
            text.append(names(groups, "keep up", ""));
          } else if (finding == GroupFinding.ABANDONED && groups.size() > 1) {
            text.append(names(groups, "are abandoned", " " + finding.step()));
          } else {
            groups.forEach(group -> text.append(paragraph(group)));
          }
        });
    return text.toString();
  }

  private static String names(List<GroupAnswer> groups, String state, String step) {
    List<String> names = groups.stream().map(group -> group.diagnosis().group()).sorted().toList();
    return wrapped(
            Words.count(groups.size(), "group")
                + " "
                + state
                + ": "
                + Shown.list(names)
                + "."
                + step)
        .stripLeading();
  }

  /** The first sentence has a line to itself, and so has a command, which must not be broken. */
  private static String paragraph(GroupAnswer answer) {
    GroupDiagnosis found = answer.diagnosis();
    String summary = found.summary();
    int stop = summary.indexOf(". ", found.group().length());
    String first = stop < 0 ? summary : summary.substring(0, stop + 1);
    return Shown.text(first)
        + "\n"
        + (stop < 0 ? "" : wrapped(Shown.text(summary.substring(stop + 2))))
        + (answer.command() == null ? "" : Paragraph.INDENT.repeat(2) + answer.command() + "\n");
  }

  private static String wrapped(String text) {
    return String.join("\n", Paragraph.lines(text)) + "\n";
  }
}
