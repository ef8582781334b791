package io.hexskew.scan;

import static java.util.Objects.requireNonNull;

import io.hexskew.finding.Finding;
import io.hexskew.finding.NoVerdict;
import io.hexskew.finding.TopicRun;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.RecentWindows;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.read.RecentTraffic;
import io.hexskew.run.RunFolder;
import java.time.Clock;
import java.util.List;

/** The topics of a scan that got no verdict because their records are gone. */
public final class WithoutHistory {
  private WithoutHistory() {}

  /** A look at their latest traffic, unless the scan's range ends in the past. */
  public static RecentWindows look(KafkaAdmin admin, KafkaInput input, RunFolder run, Clock clock) {
    List<Scope> topics =
        run.topics().stream()
            .filter(topic -> input.to() == null && run.problem(topic) == null)
            .map(topic -> TopicRun.of(run, topic))
            .filter(topic -> lacksHistory(topic, input))
            .map(TopicRun::scope)
            .toList();
    try (RecentTraffic traffic = new RecentTraffic(admin, input, clock)) {
      return traffic.of(topics);
    }
  }

  private static boolean lacksHistory(TopicRun topic, KafkaInput input) {
    Tumbling windows = input.options().of(topic.topic()).scoring().windows();
    long asked = windows.ceiling(requireNonNull(input.from()).toEpochMilli());
    boolean startsLate = topic.scope().from().toEpochMilli() > asked;
    if (!startsLate && topic.overview().count(w -> w.verdict() == Verdict.INCOMPLETE) == 0) {
      return false;
    }
    NoVerdict reason = Finding.of(topic).noVerdict();
    return reason != null
        && reason.kind() != NoVerdict.Kind.FEW_PARTITIONS
        && (startsLate || reason.kind() == NoVerdict.Kind.INCOMPLETE);
  }
}
