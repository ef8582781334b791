package io.hexskew.plan;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.PlanTimeline;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.plan.traffic.RunRows;
import io.hexskew.plan.traffic.TopicTraffic;
import io.hexskew.run.RunFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a reader must know before trusting a plan's predictions. */
final class PlanNotes {
  private static final double NOTABLE = 0.01;

  /** How a run of files notes that it chose the partitions itself. */
  private static final String SIMULATED = "The placement is simulated";

  private PlanNotes() {}

  /** Why the run's partitions are not those of a real topic; null where they are. */
  static @Nullable String simulation(RunFolder run, Scope scope) {
    String shadowed = run.manifest().routing();
    return shadowed != null
        ? SIMULATED
            + ": this is a shadow run, so \"no change\" means routing table "
            + shadowed
            + "."
        : scope.notes().stream().filter(note -> note.startsWith(SIMULATED)).findAny().orElse(null);
  }

  static List<String> of(
      RunFolder run, TopicTraffic traffic, KeyCensus census, ProducerModel producer) {
    List<String> notes = new ArrayList<>();
    String problem = run.problem(traffic.scope().topic());
    if (problem != null) {
      notes.add("The run could not read all of its range. " + problem);
    }
    onKeys(traffic, census, producer, notes);
    onWindows(traffic.timeline(), notes);
    if (producer.knowsKeys()) {
      onRows(traffic, census, producer, notes);
    }
    traffic.scope().notes().stream()
        .filter(note -> !note.startsWith(SIMULATED))
        .forEach(notes::add);
    return notes;
  }

  private static void onKeys(
      TopicTraffic traffic, KeyCensus census, ProducerModel producer, List<String> notes) {
    String fallback = producer.partitioner().label();
    if (!producer.knowsKeys()) {
      if (census.size() > 0 && traffic.scope().placing().kind() != Placing.Kind.NOTHING) {
        notes.add(
            "The run's cells come from the values and did not place the records, so geography is"
                + " not the cause of any skew. No option moves cells or changes the partitioner.");
      }
    } else if (producer.keys() == ProducerModel.Keys.ROLLED_UP) {
      notes.add(
          "The keys are finer than this run's cells. Every change assumes that producers start to"
              + " key by these cells. To plan for today's keys, backfill without --resolution.");
    } else if (producer.isSalted()) {
      notes.add(
          "The keys are salted or prefixed, and the run holds only their cells. Tables move only"
              + " cells that lie on one partition; all else is taken to stay where it is"
              + (producer.isReproduced()
                  ? "."
                  : ", which holds only where " + fallback + " put it there."));
    } else if (producer.isFaulty() && !producer.hasTableInForce()) {
      notes.add(
          "%s reaches few of the partitions, so every table hashes unlisted cells with murmur2."
              .formatted(fallback));
    } else if (!producer.isReproduced() && producer.placedBy() != null) {
      notes.add(
          "No known hash places each %s. Predictions assume %s, and count what that moves."
              .formatted(producer.noun(), fallback));
    } else if (!producer.isReproduced()) {
      notes.add(
          producer.hasTableInForce()
              ? "Not every record lies where the routing table in force puts it. Predictions"
                  + " assume that all producers will follow the new one."
              : "Not every producer places keys by %s. Predictions assume that all will, in one key form, and count what that moves. If a routing table is in force, give it as --routing."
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
    long incomplete = timeline.windows().stream().filter(w -> !w.whole()).count();
    if (incomplete > 0) {
      notes.add("Left out: " + Words.count(incomplete, "incomplete window") + ".");
    }
  }

  private static void onRows(
      TopicTraffic traffic, KeyCensus census, ProducerModel producer, List<String> notes) {
    boolean cells = producer.hasCells();
    double unkeyed = (double) census.fixedEvents() / traffic.totals().total(Basis.RECORDS);
    if (unkeyed >= NOTABLE) {
      notes.add(
          "Records without a %s are %s of the traffic. No hash or table moves them."
              .formatted(cells ? "readable cell" : "key", Words.percent(unkeyed)));
    }
    RunRows rows = traffic.rows();
    if (cells && rows.resolutions().length > 1) {
      notes.add(
          "Keys mix resolutions %s. Tables list each cell at its own resolution."
              .formatted(Arrays.toString(rows.resolutions())));
    }
    int oneIn = traffic.scope().finerSample();
    if (oneIn > 1 && cells) {
      notes.add(
          "Options with finer cells are estimated from one record in %s, so their short peaks are uncertain."
              .formatted(Words.number(oneIn)));
    }
    if (traffic.basis() == Basis.BYTES && rows.areBytesEstimated()) {
      notes.add(
          "The run holds no bytes by cell, so each cell's are estimated from the mean size on its"
              + " partition. Backfill again for exact figures.");
    }
  }
}
