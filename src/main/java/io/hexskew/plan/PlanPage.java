package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import io.hexskew.model.Words;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code plan.html}: one file, without scripts, that shows a plan's before and after. */
final class PlanPage {
  /** The side of the template's square drawing area. */
  private static final double SIDE = 1000;

  private PlanPage() {}

  static String render(Plan plan) {
    Plan.Option before = plan.option(Candidates.NO_CHANGE);
    boolean changes = !plan.recommended().equals(before.id());
    Plan.Option after = plan.option(changes ? plan.recommended() : plan.routing().option());
    List<Plan.Score> both = List.of(plan.score(before.id()), plan.score(after.id()));
    double topShare = both.stream().mapToDouble(Plan.Score::busiestShare).max().orElseThrow();
    double topRatio =
        Math.ceil(
            both.stream()
                .flatMapToDouble(score -> Arrays.stream(score.ratios()))
                .filter(Double::isFinite)
                .reduce(2, Math::max));

    Map<String, Object> page = new HashMap<>();
    page.put("topic", plan.topic());
    page.put("recommendation", plan.recommendation());
    page.put("today", plan.today().summary());
    page.put("method", OptionTable.method(plan));
    page.put("findings", plan.findings());
    page.put("notes", plan.notes());
    page.put("hasNotes", !plan.notes().isEmpty());
    page.put("headings", OptionTable.HEADINGS);
    page.put("options", plan.options().stream().map(option -> row(option, plan)).toList());
    page.put("from", plan.scored().from());
    page.put("to", plan.scored().to());
    page.put("topShare", OptionTable.percent(topShare));
    page.put("topRatio", Words.decimal(topRatio, 0));
    String afterTitle = (changes ? "After: " : "Best table, not recommended: ") + after.change();
    page.put(
        "sides",
        List.of(
            side("before", "Before", both.get(0), topShare, topRatio),
            side("after", afterTitle, both.get(1), topShare, topRatio)));
    try (Reader template =
        new InputStreamReader(
            requireNonNull(PlanPage.class.getResourceAsStream("plan.html")), UTF_8)) {
      return Mustache.compiler().compile(template).execute(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, Object> row(Plan.Option option, Plan plan) {
    List<String> columns = OptionTable.row(option);
    return Map.of(
        "change", option.change(),
        "columns", columns.subList(1, columns.size()),
        "scored", option.score() != null,
        "note", Objects.toString(option.note(), ""),
        "recommended", option.id().equals(plan.recommended()));
  }

  private static Map<String, Object> side(
      String kind, String title, Plan.Score score, double topShare, double topRatio) {
    long[] counts = score.counts();
    double total = Arrays.stream(counts).sum();
    List<Map<String, Object>> bars = new ArrayList<>();
    for (int p = 0; p < counts.length; p++) {
      double y = y(counts[p] / total, topShare);
      bars.add(
          Map.of(
              "partition", p,
              "share", OptionTable.percent(counts[p] / total),
              "y", Words.decimal(y, 1),
              "height", Words.decimal(SIDE - y, 1)));
    }
    return Map.of(
        "kind",
        kind,
        "title",
        title,
        "ratio",
        Words.decimal(score.ratio(), 2),
        "breaches",
        Words.count(score.breachingWindows(), "breaching window"),
        "partitions",
        counts.length,
        "last",
        counts.length - 1,
        "bars",
        bars,
        "fair",
        Words.decimal(y(1.0 / counts.length, topShare), 1),
        "line",
        line(score.ratios(), topRatio));
  }

  /** An SVG path with a step for each window, and a gap where one is too thin to judge. */
  private static String line(double[] ratios, double top) {
    StringBuilder path = new StringBuilder();
    for (int w = 0; w < ratios.length; w++) {
      if (Double.isFinite(ratios[w])) {
        path.append(w > 0 && Double.isFinite(ratios[w - 1]) ? 'L' : 'M')
            .append(Words.decimal(SIDE * w / ratios.length, 2))
            .append(' ')
            .append(Words.decimal(y(ratios[w] - 1, top - 1), 1))
            .append('H')
            .append(Words.decimal(SIDE * (w + 1) / ratios.length, 2));
      }
    }
    return path.toString();
  }

  private static double y(double value, double top) {
    return SIDE * (1 - value / top);
  }
}
