package io.hexskew.plan.fix;

import java.util.List;

/** Producers that still hash over an earlier partition count learn today's. */
final class RestartProducers implements Fix {
  @Override
  public List<Candidate> propose(PlanInput input) {
    Integer stale = input.traffic().scope().placing().stalePartitions();
    if (!input.producer().isStale()) {
      return List.of();
    }
    Candidate restart =
        input
            .option("restart", "Restart the producer")
            .as(Candidate.Role.REPAIR, null)
            .step(
                "Restart the producer: it still hashes over %d of the topic's %d partitions. If that count is in its code or its settings, correct it first."
                    .formatted(stale, input.partitions()),
                null);
    return List.of(
        input.producer().canHash()
            ? input.hashed(restart, input.producer().partitioner(), false, id -> id)
            : restart.noting("the run does not hold the keys"));
  }
}
