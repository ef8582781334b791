package io.hexskew.finding;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Remedy;
import io.hexskew.model.Scope;
import io.hexskew.model.SplitBy;
import io.hexskew.run.RunFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether one topic of a run is skewed, where and why. The terminal, JSON, the report, a plan and a
 * diff all render this value, and none of them judges or sums for itself.
 *
 * @param noVerdict present where the state is {@code UNJUDGED}
 * @param incidents oldest first. A skewed topic has none in a range too short for the lasting test
 * @param figures those of the latest skew, or of the whole range where there was none
 * @param hot null unless the topic is or was skewed, or looks so on too few records for a verdict
 * @param evenSince when the skew ended, if the topic has been even since
 * @param range the load of the whole range
 * @param emptyPartitions those that got no record in the range, while others got many
 * @param consumers null unless the run is a scan's
 * @param headline the verdict in a sentence
 * @param summary the figures, the cause and the next step; the headline where there are none
 * @param caveats what limits the headline; a reader must see them beside it
 * @param problem why the topic could not be read, or not to the end of its range
 * @param afterwards the finding on the time since the latest incident resolved
 */
public record Finding(
    Scope scope,
    State state,
    @Nullable NoVerdict noVerdict,
    List<Incident> incidents,
    Figures figures,
    @Nullable Hot hot,
    @Nullable Instant evenSince,
    Figures range,
    List<Integer> emptyPartitions,
    @Nullable Consumers consumers,
    String headline,
    String summary,
    List<String> caveats,
    @Nullable String problem,
    @Nullable Finding afterwards) {

  public enum Outcome {
    SKEWED,
    BALANCED,
    /** No verdict can be trusted, and the headline says why. */
    UNJUDGED
  }

  /** How the topic stands at the end of its range. */
  public enum State {
    SKEWED(Outcome.SKEWED, "Skewed"),
    /** The load has become even, and no incident has resolved yet. */
    RECOVERING(Outcome.SKEWED, "Recovering"),
    RESOLVED(Outcome.SKEWED, "Skewed, now resolved"),
    /** Only the last windows have a hot partition. */
    RISING(Outcome.BALANCED, "No alert yet"),
    CALM(Outcome.BALANCED, "No alert"),
    UNJUDGED(Outcome.UNJUDGED, "No verdict");

    private final Outcome outcome;
    private final String label;

    State(Outcome outcome, String label) {
      this.outcome = outcome;
      this.label = label;
    }
  }

  /**
   * A hot partition, what it has too much of, and why.
   *
   * @param splitBy what would split its hot key, if that is known
   */
  public record Hot(
      int partition, Alert.Basis basis, Cause cause, Remedy remedy, @Nullable SplitBy splitBy) {}

  /**
   * @param worst its latest alert of the highest severity, the resolving one aside
   * @param latest its latest alert, the resolving one aside
   * @param until when it resolved, or the run's end where it is still {@code open}
   */
  public record Incident(Alert worst, Alert latest, Instant fired, Instant until, boolean open) {
    public Instant since() {
      return worst.since();
    }

    public Duration duration() {
      return Duration.between(since(), until);
    }

    Incident then(Alert alert) {
      if (alert.status() == Alert.Status.RESOLVED) {
        return new Incident(worst, latest, fired, alert.at(), false);
      }
      boolean milder = alert.severity().compareTo(worst.severity()) < 0;
      return new Incident(milder ? worst : alert, alert, fired, until, true);
    }
  }

  public static Finding of(RunFolder run, String topic) {
    return of(TopicRun.of(run, topic));
  }

  public static Finding of(TopicRun run) {
    return new TopicJudge(run).finding();
  }

  public String topic() {
    return scope.topic();
  }

  public Outcome outcome() {
    return state.outcome;
  }

  /** At some time in the range. */
  public boolean skewed() {
    return outcome() == Outcome.SKEWED;
  }

  public boolean skewedNow() {
    return state == State.SKEWED;
  }

  /** Whether its skew ended before the range did. */
  public boolean ended() {
    return skewed() && !skewedNow();
  }

  /** Whether the run ends in an open incident. */
  public boolean firing() {
    return !incidents.isEmpty() && incidents.get(incidents.size() - 1).open();
  }

  /** The incident that the figures and the summary are about, if they are about one. */
  public @Nullable Incident incident() {
    return incidents.isEmpty() || (afterwards != null && afterwards.skewedNow())
        ? null
        : incidents.get(incidents.size() - 1);
  }

  public Alert.Basis basis() {
    return hot == null ? Alert.Basis.RECORDS : hot.basis();
  }

  /** What takes the key's role in the cause and the top key; null where the key places records. */
  public @Nullable PlacedBy placedBy() {
    Incident incident = incident();
    PlacedBy told = incident == null ? null : incident.latest().placedBy();
    return told != null ? told : scope.placing().placedBy();
  }

  public @Nullable SplitBy splitBy() {
    return hot == null ? null : hot.splitBy();
  }

  /** The finer resolution that the next step names, if it names one. */
  public @Nullable Integer resolution() {
    return hot == null ? null : hot.remedy().resolution();
  }

  /** Whether a running consumer group lags on the topic, as measured when the range ended. */
  public boolean hurts() {
    return consumers != null && consumers.current() && !consumers.hurt().isEmpty();
  }

  /** The verdict in a few words. A topic whose consumers fall behind never reads as all clear. */
  public String label() {
    return lagsWithoutSkew() ? "Lagging, not skewed" : state.label;
  }

  boolean lagsWithoutSkew() {
    return hurts() && outcome() == Outcome.BALANCED;
  }

  /** The verdict, and then the summary where that says more. */
  public String sentences() {
    return summary.startsWith(headline) ? summary : headline + " " + summary;
  }
}
