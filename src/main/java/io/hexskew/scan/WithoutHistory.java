package io.hexskew.scan;

import static java.util.Objects.requireNonNull;

import io.hexskew.finding.Finding;
import io.hexskew.finding.NoVerdict;
import io.hexskew.finding.Ranking;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.RecentWindows;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.read.RecentTraffic;
import java.time.Clock;
import java.util.List;

/** The topics of a scan that got no verdict because their records are gone. */
public final class WithoutHistory {
  private WithoutHistory() {}

  /** A look at their latest traffic, unless the scan's range ends in the past. */
  public static RecentWindows look(
      KafkaAdmin admin, KafkaInput input, Ranking ranking, Clock clock) {
    List<Scope> topics =
        ranking.topics().stream()
            .filter(topic -> input.to() == null && lacksHistory(topic, input))
            .map(Finding::scope)
            .toList();
    try (RecentTraffic traffic = new RecentTraffic(admin, input, clock)) {
      return traffic.of(topics);
    }
  }

  private static boolean lacksHistory(Finding topic, KafkaInput input) {
    NoVerdict reason = topic.noVerdict();
    Tumbling windows = input.options().of(topic.topic()).scoring().windows();
    long asked = windows.ceiling(requireNonNull(input.from()).toEpochMilli());
    return reason != null
        && topic.problem() == null
        && reason.kind() != NoVerdict.Kind.FEW_PARTITIONS
        && (reason.kind() == NoVerdict.Kind.INCOMPLETE
            || topic.scope().from().toEpochMilli() > asked);
  }
}
