package io.hexskew.plan.fix;

import io.hexskew.model.Words;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.internal.KnownPartitioner;
import java.util.List;
import java.util.stream.Stream;

/** One more partition, or twice as many, hashed modulo the count or on a ring. */
final class MorePartitions implements Fix {
  @Override
  public List<Candidate> propose(PlanInput input) {
    if (!input.producer().knowsKeys()) {
      return List.of();
    }
    int today = input.partitions();
    return Stream.concat(grow(input, "add_one", today + 1), grow(input, "double", 2 * today))
        .toList();
  }

  private static Stream<Candidate> grow(PlanInput input, String id, int count) {
    ProducerModel producer = input.producer();
    String change = "Grow to " + Words.count(count, "partition");
    if (producer.isSalted()) {
      return Stream.of(new Candidate(id, change, count).noting(PlanInput.SALTED));
    }
    boolean onRing = producer.partitioner() == KnownPartitioner.RING;
    KnownPartitioner hash = onRing ? KnownPartitioner.MURMUR2 : producer.partitioner();
    Candidate modulo = new Candidate(id, change + " with " + hash.label(), count);
    Candidate ring = new Candidate(id + "_ring", change + " on a ring", count);
    for (Candidate option : List.of(modulo, ring)) {
      option.step(
          "Add the partitions. They cannot be removed again.", input.commands().grow(count));
    }
    if (onRing || !producer.isReproduced() || producer.hasTableInForce()) {
      modulo.step(
          "Let the producers hash each %s with %s.".formatted(producer.noun(), hash.label()), null);
    }
    if (!onRing) {
      ring.noting(
              "from a ring of %s this step would move %s of the %ss"
                  .formatted(
                      Words.number(input.partitions()),
                      Words.percent(1 - (double) input.partitions() / count),
                      producer.noun()))
          .step(
              "Save this table, and name it as %s in each producer, beside partitioner.class=%s."
                  .formatted(CellPartitioner.FILE, CellPartitioner.class.getName()),
              producer.emptyTable(KnownPartitioner.RING, count).toJson());
    }
    return Stream.of(
        input.hashed(modulo, hash, false, key -> key),
        input.hashed(ring, KnownPartitioner.RING, false, key -> key));
  }
}
