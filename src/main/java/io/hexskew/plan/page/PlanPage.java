package io.hexskew.plan.page;

import io.hexskew.model.Plan;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import io.hexskew.page.Page;
import io.hexskew.plan.Proposal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code plan.html}: one file with a plan's steps, its cost, and its before and after. */
record PlanPage(Plan plan, Rule rule, OptionTable table, boolean hasMap, boolean mapsRecommended) {
  /** The side of the template's square drawing area. */
  private static final double SIDE = 1000;

  record Cell(String heading, String text) {}

  record Row(Plan.Option option, List<Cell> cells, boolean recommended) {}

  record Offer(Plan.Option option, String title) {}

  record Bar(int partition, String share, String y, String height) {}

  /** The load under one option. {@code holder} is what a bar stands for. */
  record Side(
      String kind,
      String title,
      String holder,
      String ratio,
      String alerts,
      List<Bar> bars,
      int count,
      int last,
      String fair,
      String line) {}

  static String render(Proposal proposal) {
    Plan plan = proposal.plan();
    boolean hasMap = !proposal.map().isEmpty();
    Page file = new Page(PlanPage.class, "plan", plan.topic()).withScripts("copy.js");
    return (hasMap ? file.withRegions(proposal.map()) : file)
        .render(
            new PlanPage(
                plan, proposal.rule(), new OptionTable(plan), hasMap, proposal.mapsRecommended()));
  }

  List<Offer> offers() {
    return plan.offered().stream()
        .map(
            o ->
                new Offer(
                    o, o.id().equals(plan.recommended()) ? "Steps" : "Choice: " + table.outcome(o)))
        .toList();
  }

  List<Row> rows() {
    List<String> headings = table.headings();
    List<Row> rows = new ArrayList<>();
    for (Plan.Option option : plan.options()) {
      List<String> texts = table.row(option);
      List<Cell> cells =
          IntStream.range(1, texts.size())
              .mapToObj(c -> new Cell(headings.get(c), texts.get(c)))
              .toList();
      rows.add(new Row(option, cells, option.id().equals(plan.recommended())));
    }
    return rows;
  }

  boolean hasNotes() {
    return !plan.notes().isEmpty();
  }

  int span() {
    return table.headings().size() - 1;
  }

  String load() {
    return Words.name(plan.basis());
  }

  String from() {
    return OptionTable.time(plan.scored().from());
  }

  String to() {
    return OptionTable.time(plan.scored().to());
  }

  boolean changes() {
    return shown().size() > 1;
  }

  String topShare() {
    return Words.finePercent(highestShare());
  }

  String topRatio() {
    return Words.decimal(highestRatio(), 0) + "×";
  }

  List<Side> sides() {
    return shown().stream().map(this::side).toList();
  }

  /** Today, and the first of the offered options that has a score. */
  private List<Plan.Option> shown() {
    return Stream.concat(Stream.of(plan.options().get(0)), plan.offered().stream())
        .filter(option -> option.score() != null)
        .limit(2)
        .toList();
  }

  private double highestShare() {
    return shown().stream().mapToDouble(o -> plan.score(o.id()).busiestShare()).max().orElseThrow();
  }

  private double highestRatio() {
    return Math.ceil(
        shown().stream()
            .flatMapToDouble(option -> Arrays.stream(plan.score(option.id()).ratios()))
            .filter(Double::isFinite)
            .reduce(2, Math::max));
  }

  private Side side(Plan.Option option) {
    Plan.Score score = plan.score(option.id());
    long[] loads = score.loadsOf(plan.basis());
    double total = Math.max(1, Arrays.stream(loads).sum());
    double top = highestShare();
    List<Bar> bars = new ArrayList<>();
    for (int p = 0; p < loads.length; p++) {
      double y = y(loads[p] / total, top);
      bars.add(
          new Bar(
              p,
              Words.finePercent(loads[p] / total),
              Words.decimal(y, 1),
              Words.decimal(SIDE - y, 1)));
    }
    boolean today = option.equals(plan.options().get(0));
    return new Side(
        today ? "before" : "after",
        today ? "Today" : option.change(),
        score.ofMembers() ? "consumer" : "partition",
        Words.times(score.ratioOf(plan.basis())),
        Words.count(score.alerts(), "alert"),
        bars,
        loads.length,
        loads.length - 1,
        Words.decimal(y(1.0 / loads.length, top), 1),
        line(score.ratios(), highestRatio()));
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
