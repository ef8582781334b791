package io.hexskew.cli.text;

import io.hexskew.inspect.Inspection;
import io.hexskew.key.CellFields;
import io.hexskew.key.Shown;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Words;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An inspection for a terminal. Its last line is the command to run next. */
public final class InspectText {
  private static final int PARTITIONERS = 3;
  private static final int PARTITIONS = 8;

  private final StringBuilder text = new StringBuilder();
  private final Inspection found;

  private InspectText(Inspection found) {
    this.found = found;
  }

  public static String of(Inspection found, InspectAdvice advice) {
    InspectText page = new InspectText(found);
    page.text.append(
        found.topic()
            + ": "
            + Words.count(found.partitions(), "partition")
            + ", "
            + Words.count(found.sampled(), "recent record")
            + " sampled\n\n");
    if (found.sampled() > 0) {
      page.keys(found.keys());
      page.values(found.values());
      page.timestamps(found.timestamps());
      page.placement();
      page.text.append('\n');
    }
    advice.notes().forEach(note -> page.text.append(note).append('\n'));
    return page.text + "\nTo watch it:\n  " + advice.watch() + "\n";
  }

  private void keys(Inspection.Keys keys) {
    if (!keys.top().isEmpty()) {
      line("Keys", Words.number(keys.distinct()) + " distinct, not cells");
      line(
          "Busiest",
          keys.top().stream()
              .map(busy -> '"' + busy.key() + "\" (" + Words.percent(busy.share()) + ")")
              .collect(Collectors.joining(", ")));
    } else if (keys.cells() > 0) {
      line("Grid", keys.grid());
      line("Key forms", shares(keys.forms()));
      line("Resolutions", shares(keys.resolutions()));
      line("Cells", Words.number(keys.cells()));
    }
    if (keys.top().isEmpty() && keys.unreadable() > 0) {
      line(
          "Unreadable",
          records(keys.unreadable())
              + ", such as "
              + keys.unreadableExamples().stream()
                  .map(key -> '"' + key + '"')
                  .collect(Collectors.joining(", ")));
    }
    if (keys.missing() > 0) {
      line("No key", records(keys.missing()));
    }
  }

  private void values(Inspection.@Nullable Values values) {
    if (values != null) {
      CellFields fields = values.fields();
      line(
          "Encoding",
          shares(
              values.encodings(),
              values.encodings().values().stream().mapToLong(Long::longValue).sum()));
      line(
          "Values",
          fields == null
              ? "no cell or position found"
              : Words.percent(values.readable()) + " hold " + Shown.text(place(fields)));
    }
  }

  private static String place(CellFields fields) {
    if (fields.cell() != null) {
      return "a cell in " + fields.cell();
    }
    return fields.lat() == null
        ? "a GeoJSON point"
        : "a position in " + fields.lat() + " and " + fields.lng();
  }

  private void timestamps(Inspection.Timestamps times) {
    String range =
        times.oldest() == null || times.newest() == null
            ? ""
            : ", from "
                + times.oldest().truncatedTo(ChronoUnit.SECONDS)
                + " to "
                + times.newest().truncatedTo(ChronoUnit.SECONDS);
    line(
        "Timestamps",
        shares(times.types())
            + (times.inSeconds() > 0 ? ", " + share(times.inSeconds()) + " in seconds" : "")
            + range);
    line(
        "Disorder",
        times.outOfOrder() == 0
            ? "none"
            : records(times.outOfOrder())
                + " out of order; 99% of all within "
                + Words.span(times.p99Disorder())
                + ", the worst by "
                + Words.span(times.maxDisorder()));
    if (times.missing() + times.ahead() > 0) {
      line(
          "Wrong times",
          Words.number(times.missing())
              + " missing, "
              + Words.number(times.ahead())
              + " far ahead");
    }
  }

  private void placement() {
    PlacedBy by = found.placedBy();
    Inspection.Top top = found.top();
    if (by != null) {
      line("Placed by", Shown.text(by.name()));
    }
    if (top != null) {
      String place = top.place() == null ? "" : " " + top.place();
      line("Led by", '"' + top.value() + '"' + place + " (" + Words.percent(top.share()) + ")");
    }
    if (by != null || found.partitions() == 1 || found.partitioners().isEmpty()) {
      return;
    }
    line(
        "Partitioner",
        found.partitioners().stream()
                .limit(PARTITIONERS)
                .map(each -> each.name() + " " + Words.percent(each.share()))
                .collect(Collectors.joining(", "))
            + " (chance explains "
            + Words.percent(1.0 / found.partitions())
            + ")");
    Inspection.Split split = found.splitCells();
    if (found.keys().cells() > 0) {
      line(
          "Split cells",
          split.count() == 0
              ? "none"
              : Words.number(split.count())
                  + " on several partitions, "
                  + Words.number(split.sameKey())
                  + " of them under one key");
    }
    for (Inspection.SplitCell cell : split.examples()) {
      String on =
          cell.partitions().stream()
              .limit(PARTITIONS)
              .map(String::valueOf)
              .collect(Collectors.joining(", "));
      line("", cell.cell() + " on " + on + (cell.partitions().size() > PARTITIONS ? ", ..." : ""));
    }
  }

  private String shares(Map<?, Long> counts) {
    return shares(counts, found.sampled());
  }

  private static String shares(Map<?, Long> counts, long total) {
    return counts.entrySet().stream()
        .sorted((a, b) -> Long.compare(b.getValue(), a.getValue()))
        .map(each -> each.getKey() + " (" + Words.percent((double) each.getValue() / total) + ")")
        .collect(Collectors.joining(", "));
  }

  private String records(long count) {
    return Words.count(count, "record") + " (" + share(count) + ")";
  }

  private String share(long count) {
    return Words.percent((double) count / found.sampled());
  }

  private void line(String label, String value) {
    text.append(String.format("  %-13s%s", label, value)).append('\n');
  }
}
