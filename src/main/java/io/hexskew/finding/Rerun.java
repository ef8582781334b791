package io.hexskew.finding;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.Shown;
import io.hexskew.model.ClusterView;
import io.hexskew.model.Words;
import io.hexskew.run.Origin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The whole command that reads one topic of a run again, with some options changed. */
record Rerun(TopicRun run, Origin origin) {

  static Rerun of(TopicRun run) {
    return new Rerun(run, run.origin());
  }

  /** Whether the topic may have records from before the range. */
  boolean canStartEarlier() {
    return !run.scope().openStart() && !origin.isFiles();
  }

  Rerun with(String flag, String value) {
    return new Rerun(run, origin.with(flag, value));
  }

  Rerun window(Duration size) {
    return with("window", Words.span(size).replace(" ", ""));
  }

  /** Over a range of this length, which ends where the run's does. */
  Rerun over(Duration length) {
    return with("from", requireNonNullElse(run.scope().to(), run.end()).minus(length).toString());
  }

  String command() {
    boolean scan = run.cluster() != null;
    List<String> words = start(scan ? "scan" : "backfill");
    words.addAll(origin.options());
    if (!scan) {
      words.addAll(List.of("--out", run.topic().replaceAll("[^\\w.-]", "_") + "-again"));
    }
    return Shown.shellWords(words);
  }

  String inspect() {
    return Shown.shellWords(start("inspect"));
  }

  private List<String> start(String verb) {
    List<String> words = new ArrayList<>(List.of("hexskew", verb));
    words.addAll(origin.arguments());
    if (origin.arguments().isEmpty()) {
      ClusterView cluster = run.cluster();
      Collection<String> brokers = cluster == null ? List.of() : cluster.brokers().values();
      words.addAll(
          List.of("--bootstrap-servers", brokers.stream().findFirst().orElse("HOST:PORT")));
    }
    words.addAll(List.of("--topic", run.topic()));
    return words;
  }
}
