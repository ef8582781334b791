package io.hexskew.run;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.skew.PartitionLoads;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One topic's line in a ranking. The figures of a topic with incidents are those of the latest, and
 * otherwise of the whole range.
 *
 * @param incident the latest, if there was any
 * @param records on each partition, in the whole range
 * @param bytes likewise; empty where no records were read
 * @param ratio the busiest partition's fair shares of the records; null where there are none
 * @param bytesRatio likewise of the bytes
 * @param hot null unless the topic is skewed, or looks so on too few records for a verdict
 * @param topKey the busiest on the hot partition, or else of all
 * @param rising a sentence on a calm topic whose last windows are hot
 * @param problem why the topic could not be read, or not to the end of its range
 */
public record RankedTopic(
    Scope scope,
    Findings findings,
    Findings.@Nullable Incident incident,
    long[] records,
    long[] bytes,
    @Nullable Double ratio,
    @Nullable Double bytesRatio,
    @Nullable Hot hot,
    BusiestKey.@Nullable Found topKey,
    @Nullable String rising,
    @Nullable String problem) {

  /** A hot partition, what it has too much of, and why. */
  public record Hot(int partition, Alert.Basis basis, Cause cause) {}

  static RankedTopic of(RunFolder folder, String topic) {
    Rule rule = folder.manifest().optionsOf(topic).rule();
    Sums whole = new Sums(rule);
    TopicRun run = folder.read(topic, whole::add);
    Findings findings = Findings.of(run);
    List<Findings.Incident> incidents = findings.incidents();
    Findings.Incident latest = incidents.isEmpty() ? null : incidents.get(incidents.size() - 1);
    Sums sums = latest == null ? whole : new Sums(rule);
    if (latest != null) {
      folder.forEachWindow(
          topic,
          window -> {
            if (isPartOf(latest, window, rule)) {
              sums.add(window);
            }
          });
    }
    Hot hot =
        latest == null
            ? sums.hot(findings)
            : new Hot(
                latest.latest().hotPartition(), latest.latest().basis(), latest.latest().cause());
    return new RankedTopic(
        run.scope(),
        findings,
        latest,
        run.overview().all().byPartition(),
        whole.bytes.byPartition(),
        sums.records.total() == 0 ? null : sums.records.ratio(),
        sums.bytes.total() == 0 ? null : sums.bytes.ratio(),
        hot,
        sums.keys.on(hot),
        findings.outcome() == Findings.Outcome.BALANCED
            ? new UnalertedSkew(run).atTheEnd().orElse(null)
            : null,
        run.problem());
  }

  /** The calm windows that it took to resolve an incident would water its figures down. */
  private static boolean isPartOf(Findings.Incident incident, Window window, Rule rule) {
    double ratio = Math.max(window.ratio(), requireNonNullElse(window.bytesRatio(), 0.0));
    return window.end().isAfter(incident.since())
        && !window.end().isAfter(incident.until())
        && (incident.open() || window.verdict() == Verdict.BREACH || ratio > rule.calmRatio());
  }

  public String topic() {
    return scope.topic();
  }

  public boolean skewed() {
    return findings.outcome() == Findings.Outcome.SKEWED;
  }

  /** Whether its skew ended before the range did. */
  public boolean resolved() {
    return incident != null && !incident.open();
  }

  /** Its verdict in a sentence or a few. */
  public String summary() {
    if (incident != null) {
      return incident.latest().summary();
    }
    return findings.headline() + (rising == null ? "" : " " + rising);
  }

  /** Whether it needs a line of its own however many topics there are. */
  boolean standsOut() {
    return hot != null || rising != null;
  }

  /** The larger of its two ratios. */
  double worstRatio() {
    return Math.max(ratio == null ? 0 : ratio, bytesRatio == null ? 0 : bytesRatio);
  }

  private static final class Sums {
    /** On fewer records, chance has a longer tail than its standard deviation says. */
    private static final int LEAST_RECORDS = 50;

    private final double hotRatio;
    private final PartitionTotals records;
    private final PartitionTotals bytes;
    private final BusiestKey keys = new BusiestKey();
    private final Map<Integer, Map<Cause, Integer>> causes = new HashMap<>();

    Sums(Rule rule) {
      hotRatio = rule.lastingRatio().doubleValue();
      records = new PartitionTotals(rule);
      bytes = new PartitionTotals(rule);
    }

    void add(Window window) {
      records.add(window.counts());
      bytes.add(window.bytes() == null ? new long[0] : window.bytes());
      keys.add(window);
      Diagnosis diagnosis = window.diagnosis();
      if (diagnosis != null) {
        causes
            .computeIfAbsent(diagnosis.partition(), unused -> new EnumMap<>(Cause.class))
            .merge(diagnosis.cause(), 1, Integer::sum);
      }
    }

    /** Where no incident says so. */
    @Nullable Hot hot(Findings findings) {
      boolean byRecords =
          records.ratio() >= hotRatio
              && PartitionLoads.beyondChance((double) records.most(), records.fairShare());
      boolean skewed = findings.outcome() == Findings.Outcome.SKEWED;
      NoVerdict reason = findings.noVerdict();
      boolean tooLittle =
          reason != null
              && (reason.kind() == NoVerdict.Kind.THIN
                  || reason.kind() == NoVerdict.Kind.TOO_SHORT);
      if (skewed && !byRecords && bytes.ratio() > records.ratio()) {
        return new Hot(bytes.busiest(), Alert.Basis.BYTES, Cause.LARGE_RECORDS);
      }
      if (skewed || (tooLittle && byRecords && records.most() >= LEAST_RECORDS)) {
        Map<Cause, Integer> found =
            causes.getOrDefault(records.busiest(), Map.of(Cause.UNKNOWN, 1));
        Cause commonest = Collections.max(found.entrySet(), Map.Entry.comparingByValue()).getKey();
        return new Hot(records.busiest(), Alert.Basis.RECORDS, commonest);
      }
      return null;
    }
  }
}
