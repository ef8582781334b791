package io.hexskew.plan;

import io.hexskew.model.Manifest;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a reader must know before trusting a plan's predictions. */
final class Caveats {
  private static final double NOTABLE = 0.01;

  private Caveats() {}

  static List<String> of(CellTraffic traffic, Producer producer, Scope scope, Manifest manifest) {
    List<String> notes = new ArrayList<>();
    onKeys(producer, manifest, notes);
    onWindows(traffic.timeline(), notes);
    onCells(traffic, scope, notes);
    notes.addAll(scope.notes());
    return notes;
  }

  private static void onKeys(Producer producer, Manifest manifest, List<String> notes) {
    String fallback = producer.partitioner().label();
    if (manifest.routing() != null) {
      notes.add(
          "This is a shadow run, so \"no change\" means routing table " + manifest.routing() + ".");
    }
    if (producer.keys() == Producer.Keys.NOT_CELLS) {
      notes.add(
          "The keys are not this run's cells. Every change assumes that producers start to key by"
              + " cell, and routing.json moves nothing until they do.");
    } else if (producer.keys() == Producer.Keys.VARYING) {
      notes.add(
          "The keys are salted or prefixed, and the run holds only their cells. Tables move only"
              + " cells that lie on one partition; all else is taken to stay where it is"
              + (producer.isReproduced()
                  ? "."
                  : ", which holds only where " + fallback + " put it there."));
    } else if (!producer.isReproduced()) {
      notes.add(
          "Not every producer places keys by %s, or a routing table is in use. Predictions assume that all will, in one key form, and a table moves the unlisted cells accordingly."
              .formatted(fallback));
    }
  }

  private static void onWindows(PlanTimeline timeline, List<String> notes) {
    if (!timeline.heldOut()) {
      notes.add(
          "The run has only one window with events, so options are scored on what they were fitted"
              + " on and will look too good. Backfill a longer range.");
    }
    if (timeline.skipped() > 0) {
      notes.add(
          "Left out: %s before %s, when the topic had another partition count."
              .formatted(
                  Words.count(timeline.skipped(), "window"), timeline.windows().get(0).start()));
    }
    long incomplete = timeline.windows().stream().filter(w -> !PlanTimeline.isWhole(w)).count();
    if (incomplete > 0) {
      notes.add("Left out: " + Words.count(incomplete, "incomplete window") + ".");
    }
  }

  private static void onCells(CellTraffic traffic, Scope scope, List<String> notes) {
    Load whole = traffic.whole();
    double unkeyed = (double) Arrays.stream(whole.unkeyed()).sum() / whole.total();
    if (unkeyed >= NOTABLE) {
      notes.add(
          "Records without a readable cell are %s of the traffic. Every option leaves them on the partition where they were found."
              .formatted(Words.percent(unkeyed)));
    }
    if (traffic.resolutions().length > 1) {
      notes.add(
          "Keys mix resolutions %s. Tables list each cell at its own resolution."
              .formatted(Arrays.toString(traffic.resolutions())));
    }
    if (scope.finerSample() > 1) {
      notes.add(
          "Finer resolutions are estimated from one record in %s, which overstates their skew in small windows."
              .formatted(Words.number(scope.finerSample())));
    }
  }
}
