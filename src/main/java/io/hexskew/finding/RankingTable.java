package io.hexskew.finding;

import io.hexskew.model.ClusterView;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A ranking in words, for the terminal and the report.
 *
 * @param lead what hurts, in a sentence or two for any reader
 * @param measured when the groups were looked at, in a sentence; empty where they were not
 * @param lagHeading the heading of {@link RankingRow#lagging}
 * @param range a sentence; empty where all of history was read
 * @param rows the topics that stand out
 * @param folds all others, by what they have in common; the calm ones last
 * @param problems what could not be looked up
 */
public record RankingTable(
    String lead,
    String measured,
    String lagHeading,
    String headline,
    String range,
    List<RankingRow> rows,
    List<Fold> folds,
    List<Broker> brokers,
    List<String> problems) {
  private static final int MOST_PROBLEMS = 5;

  /**
   * @param title such as "No alert"
   * @param reason a sentence or two that hold for each of them; may be empty
   */
  public record Fold(String title, String reason, List<RankingRow> rows) {}

  public record Broker(
      String name,
      String partitions,
      String records,
      String ratio,
      String bytes,
      String bytesRatio,
      String busiest) {}

  /** Without a {@code kind} of doubt, the topics are calm. */
  private record Common(NoVerdict.@Nullable Kind kind, String title, String reason) {}

  /** The {@code named} topics have a row unless they could not be read. */
  public static RankingTable of(Ranking ranking, Predicate<String> named) {
    List<RankingRow> rows = new ArrayList<>();
    Map<Common, List<RankingRow>> folded =
        new TreeMap<>(
            Comparator.comparing(Common::kind, Comparator.nullsLast(Comparator.naturalOrder()))
                .thenComparing(Common::reason));
    for (Finding topic : ranking.topics()) {
      boolean shown =
          Ranking.standsOut(topic) || (named.test(topic.topic()) && topic.problem() == null);
      (shown ? rows : folded.computeIfAbsent(common(topic), unused -> new ArrayList<>()))
          .add(RankingRow.of(topic));
    }
    List<Scope> read =
        ranking.topics().stream()
            .map(Finding::scope)
            .filter(scope -> scope.from().isBefore(end(scope)))
            .toList();
    Instant from = read.stream().map(Scope::from).min(Instant::compareTo).orElse(Instant.EPOCH);
    Instant to = read.stream().map(RankingTable::end).max(Instant::compareTo).orElse(from);
    boolean closed = !read.isEmpty() && read.stream().noneMatch(Scope::openStart);
    RankingLead lead = new RankingLead(ranking);
    return new RankingTable(
        lead.sentence(),
        lead.measured(),
        lead.isOfAnotherTime() ? "lagging now" : "lagging",
        headline(ranking.topics()) + ".",
        closed ? "From " + from + " to " + to + "." : "",
        rows,
        folded.entrySet().stream()
            .map(fold -> new Fold(fold.getKey().title, fold.getKey().reason, fold.getValue()))
            .toList(),
        ranking.brokers().stream().map(load -> broker(load, Duration.between(from, to))).toList(),
        problems(ranking));
  }

  private static Instant end(Scope scope) {
    return Objects.requireNonNullElse(scope.to(), scope.from());
  }

  private static String headline(List<Finding> topics) {
    Map<String, Long> counts = new LinkedHashMap<>();
    counts.put("skewed", topics.stream().filter(Finding::skewed).count());
    counts.put("lagging without skew", topics.stream().filter(Finding::lagsWithoutSkew).count());
    counts.put(
        "with no verdict", topics.stream().filter(topic -> topic.noVerdict() != null).count());
    counts.put("with no alert", topics.size() - counts.values().stream().mapToLong(n -> n).sum());
    List<String> parts =
        counts.entrySet().stream()
            .filter(count -> count.getValue() > 0)
            .map(count -> Words.number(count.getValue()) + " " + count.getKey())
            .toList();
    return Words.count(topics.size(), "topic") + ": " + String.join(", ", parts);
  }

  private static Common common(Finding topic) {
    NoVerdict reason = topic.noVerdict();
    String problem = topic.problem();
    if (reason == null) {
      return new Common(null, "No alert", "");
    }
    if (problem == null) {
      return new Common(reason.kind(), "No verdict, " + reason.kind().label(), "");
    }
    String unnamed =
        problem
            .replaceFirst("^Topic " + Pattern.quote(topic.topic()) + " ", "The topic ")
            .replaceAll("topic " + Pattern.quote(topic.topic()) + "(?=[ :,])", "the topic");
    return new Common(reason.kind(), "Not read", unnamed);
  }

  private static Broker broker(BrokerLoad load, Duration range) {
    double seconds = Math.max(1, range.toSeconds());
    BrokerLoad.Led busiest = load.busiest();
    return new Broker(
        load.id() + " at " + load.address(),
        Words.number(load.partitions()),
        rate(load.records() / seconds),
        Words.times(load.ratio()),
        load.bytesRatio() == null ? "" : rate(load.bytes() / seconds / 1000),
        RankingRow.times(load.bytesRatio()),
        busiest == null
            ? ""
            : "%s %s, %s"
                .formatted(
                    busiest.topic(),
                    busiest.partition(),
                    Words.percent(
                        busiest.bytes() > 0
                            ? (double) busiest.bytes() / load.bytes()
                            : (double) busiest.records() / load.records())));
  }

  private static String rate(double perSecond) {
    return perSecond < 100 ? Words.decimal(perSecond, 1) : Words.number(Math.round(perSecond));
  }

  private static List<String> problems(Ranking ranking) {
    ClusterView cluster = ranking.cluster();
    List<String> all = cluster == null ? List.of() : cluster.problems();
    if (all.size() <= MOST_PROBLEMS) {
      return all;
    }
    List<String> first = new ArrayList<>(all.subList(0, MOST_PROBLEMS));
    first.add(Words.count(all.size() - MOST_PROBLEMS, "more look-up") + " failed.");
    return first;
  }
}
