package io.hexskew.plan.fix;

import io.hexskew.finding.Finding;
import io.hexskew.model.Cause;
import io.hexskew.model.Plan;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.routing.internal.KnownPartitioner;
import java.util.List;

/**
 * Kafka's own partitioner in place of today's. Sound hashes differ only by chance, so one is never
 * advised in place of another.
 */
final class AnotherHash implements Fix {
  private static final String ID = "hash";
  private static final String STEP =
      "Let the producers hash the key with murmur2: in Java remove partitioner.class, and in"
          + " librdkafka set partitioner=murmur2_random.";

  @Override
  public List<Candidate> propose(PlanInput input) {
    ProducerModel producer = input.producer();
    if (producer.placedBy() != null) {
      return List.of(
          input
              .option(ID, "Hash the key in place of the " + producer.noun())
              .costing(Plan.Order.PER_KEY, false)
              .as(Candidate.Role.CHOICE, null)
              .noting(
                  producer.hasCells()
                      ? "locality is lost, and the run did not count the keys"
                      : "order by that value is lost, and the run did not count the keys")
              .step(STEP, null));
    }
    if (!producer.knowsKeys()) {
      return List.of();
    }
    if (producer.isSalted()) {
      return List.of(input.option(ID, "Another hash").noting(PlanInput.SALTED));
    }
    Finding.Hot hot = input.finding().hot();
    boolean blamed =
        hot != null
            && hot.cause() == Cause.PARTITIONER
            && producer.partitioner() != KnownPartitioner.MURMUR2;
    boolean atFault = blamed || producer.isFaulty();
    if (!atFault && producer.isReproduced()) {
      return List.of(input.option(ID, "Another hash").noting("today's hash is not at fault"));
    }
    Candidate murmur2 =
        input
            .option(ID, "Hash with murmur2")
            .as(atFault ? Candidate.Role.PREFERRED : Candidate.Role.USUAL, null)
            .step(STEP, null);
    return List.of(input.hashed(murmur2, KnownPartitioner.MURMUR2, false, id -> id));
  }
}
