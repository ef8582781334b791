package io.hexskew.skew;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import io.hexskew.model.TopCell;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.Instant;

/**
 * Where an open incident is and why, as of its latest breaching window. The windows that end an
 * incident show neither.
 */
public record Incident(int partition, Cause cause) {
  public static final Incident NONE = new Incident(0, Cause.UNKNOWN);

  public Incident after(Window window) {
    Diagnosis diagnosis = window.diagnosis();
    return diagnosis == null ? this : new Incident(diagnosis.partition(), diagnosis.cause());
  }

  /** The record that announces a change decided by {@code window}. */
  public Alert alert(AlertRule.Change change, Window window, Impact impact) {
    Instant since = Instant.ofEpochMilli(change.since());
    return new Alert(
        Json.SCHEMA,
        window.topic() + "/" + since,
        change.status(),
        window.topic(),
        change.severity(),
        since,
        window.end(),
        change.reason(),
        partition,
        cause,
        impact,
        change.reason() == null ? opened(window, impact) : ended(change.reason(), since, window),
        window);
  }

  private String opened(Window window, Impact impact) {
    double share = (double) window.counts()[partition] / window.events();
    String consumers =
        switch (impact) {
          case LAGGING -> " and its consumers are falling behind";
          case ABSORBED -> " though its consumers keep up";
          case UNKNOWN -> "";
        };
    return "Partition "
        + partition
        + " of "
        + window.topic()
        + " takes "
        + Words.percent(share)
        + " of the traffic ("
        + Words.decimal(share * window.counts().length, 1)
        + " times its fair share)"
        + consumers
        + why(window)
        + ": "
        + nextStep()
        + ".";
  }

  private String why(Window window) {
    TopCell top = window.diagnosis() == null ? null : window.diagnosis().cell();
    String cell =
        top == null
            ? "its busiest cell"
            : "cell "
                + top.cell()
                + " near "
                + Words.decimal(top.lat(), 4)
                + ", "
                + Words.decimal(top.lng(), 4);
    return switch (cause) {
      case UNKEYED -> ", because most of its records have no readable H3 cell";
      case NULL_ISLAND -> ", because most of its records are in the cell at 0°, 0°";
      case HOT_CELL -> ", because " + cell + " is too busy for any one partition";
      case FEW_CELLS -> ", because too few cells carry the traffic, led there by " + cell;
      case PARTITIONER -> ", because the partitioner sends it too many cells, led by " + cell;
      case COLLISION -> ", because busy cells share it, led by " + cell;
      case UNKNOWN -> "";
    };
  }

  private String nextStep() {
    return switch (cause) {
      case UNKEYED -> "fix the producer's keys";
      case NULL_ISLAND -> "drop or repair failed position fixes";
      case HOT_CELL ->
          "use a finer resolution or spread that cell, as more partitions will not help";
      case FEW_CELLS -> "use a finer resolution";
      case PARTITIONER -> "change the partitioner";
      case COLLISION -> "move a few cells, which hexskew plan picks";
      case UNKNOWN -> "run hexskew backfill with --count records to find the cells and the cause";
    };
  }

  private String ended(Alert.Reason reason, Instant since, Window window) {
    String skew = "The skew on partition " + partition + " of " + window.topic();
    String lasted = Words.span(Duration.between(since, window.end()));
    return switch (reason) {
      case CLEARED -> skew + " has cleared, " + lasted + " after it began.";
      case DELETED -> skew + " is closed, because the topic was deleted.";
      case QUIET ->
          skew
              + " is closed "
              + lasted
              + " after it began, because too little traffic is left to judge: check that the producers run.";
    };
  }
}
