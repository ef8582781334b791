package io.hexskew.plan;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import io.hexskew.page.Page;
import io.hexskew.page.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code plan.html}: one file that shows a plan's before and after. */
final class PlanPage {
  /** The side of the template's square drawing area. */
  private static final double SIDE = 1000;

  private PlanPage() {}

  static String render(Plan plan, Rule rule, List<Shape> map) {
    Basis basis = plan.basis();
    OptionTable table = new OptionTable(plan);
    List<Plan.Option> shown =
        Stream.of(Candidates.NO_CHANGE, plan.recommended()).distinct().map(plan::option).toList();
    List<Plan.Score> scores = shown.stream().map(option -> plan.score(option.id())).toList();
    double topShare = scores.stream().mapToDouble(Plan.Score::busiestShare).max().orElseThrow();
    double topRatio =
        Math.ceil(
            scores.stream()
                .flatMapToDouble(score -> Arrays.stream(score.ratios()))
                .filter(Double::isFinite)
                .reduce(2, Math::max));

    Map<String, Object> page = new HashMap<>();
    page.put("topic", plan.topic());
    page.put("recommendation", plan.recommendation());
    page.put("today", plan.today().summary());
    page.put("method", table.method());
    page.put("basisNote", table.basisNote());
    page.put("deploy", plan.routing() == null ? "" : plan.routing().summary());
    page.put("k", rule.consecutive());
    page.put("lasting", rule.testsLasting());
    page.put("neighbours", table.showsNeighbours());
    page.put("load", basis == Basis.BYTES ? "bytes" : "records");
    page.put("findings", plan.findings());
    page.put("hasFindings", !plan.findings().isEmpty());
    page.put("notes", plan.notes());
    page.put("hasNotes", !plan.notes().isEmpty());
    page.put("headings", table.headings());
    page.put("span", table.headings().size() - 1);
    page.put("options", plan.options().stream().map(option -> row(option, plan, table)).toList());
    page.put("from", OptionTable.time(plan.scored().from()));
    page.put("to", OptionTable.time(plan.scored().to()));
    page.put("topShare", Words.finePercent(topShare));
    page.put("topRatio", Words.decimal(topRatio, 0) + "×");
    page.put("changes", shown.size() > 1);
    page.put(
        "sides", shown.stream().map(option -> side(option, basis, topShare, topRatio)).toList());
    page.put("hasMap", !map.isEmpty());
    page.put("regionsRecommended", plan.recommended().equals(TableCandidates.REGIONS));
    Page file = new Page(PlanPage.class, "plan", plan.topic());
    return (map.isEmpty() ? file : file.withRegions(map)).render(page);
  }

  private static Map<String, Object> row(Plan.Option option, Plan plan, OptionTable table) {
    List<String> texts = table.row(option);
    List<Map<String, String>> columns =
        IntStream.range(1, texts.size())
            .mapToObj(c -> Map.of("heading", table.headings().get(c), "text", texts.get(c)))
            .toList();
    return Map.of(
        "change", option.change(),
        "columns", columns,
        "scored", option.score() != null,
        "note", Objects.toString(option.note(), ""),
        "file", Objects.toString(option.table(), ""),
        "recommended", option.id().equals(plan.recommended()));
  }

  private static Map<String, Object> side(
      Plan.Option option, Basis basis, double topShare, double topRatio) {
    Plan.Score score = requireNonNull(option.score());
    long[] counts = score.loadsOf(basis);
    double total = Math.max(1, Arrays.stream(counts).sum());
    List<Map<String, Object>> bars = new ArrayList<>();
    for (int p = 0; p < counts.length; p++) {
      double y = y(counts[p] / total, topShare);
      bars.add(
          Map.of(
              "partition", p,
              "share", Words.finePercent(counts[p] / total),
              "y", Words.decimal(y, 1),
              "height", Words.decimal(SIDE - y, 1)));
    }
    boolean today = option.id().equals(Candidates.NO_CHANGE);
    return Map.of(
        "kind",
        today ? "before" : "after",
        "title",
        today ? "Today" : option.change(),
        "holder",
        option.id().equals(Candidates.CONSUMERS) ? "consumer" : "partition",
        "ratio",
        Words.times(score.ratioOf(basis)),
        "alerts",
        Words.count(score.alerts(), "alert"),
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
