package io.hexskew.plan;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Words;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Deals today's partitions to a group's members by load, which needs no change to producers. */
final class ConsumerDealing {
  private final KeyCensus census;
  private final Basis basis;
  private final int members;

  /** By partition, the member that Kafka's range assignor gives it to. */
  private final int[] byRange;

  private final int[] byLoad;

  private ConsumerDealing(KeyCensus census, Basis basis, int members) {
    this.census = census;
    this.basis = basis;
    this.members = members;
    long[] loads = census.fittedLoads().of(basis);
    int each = loads.length / members;
    int larger = loads.length % members;
    byRange =
        IntStream.range(0, loads.length)
            .map(p -> p < larger * (each + 1) ? p / (each + 1) : (p - larger) / each)
            .toArray();
    Pieces pieces = new Pieces(LoadProfile.ofTotals(loads), members, p -> new int[] {byRange[p]});
    Balancer.even(pieces);
    byLoad = IntStream.range(0, loads.length).map(p -> pieces.list(p)[0]).toArray();
  }

  /** Null where the group's size is unknown, or leaves no choice. */
  static @Nullable ConsumerDealing of(KeyCensus census, Basis basis, @Nullable Integer members) {
    return members == null || members < 2 || members >= census.fittedLoads().partitions()
        ? null
        : new ConsumerDealing(census, basis, members);
  }

  static Candidate unscored(int partitions, @Nullable Integer members) {
    return Candidate.of(Candidates.CONSUMERS, "Deal partitions to consumers", partitions)
        .noting(
            members == null
                ? "give the size of the group as --consumers"
                : Words.count(members, "member")
                    + " can be dealt these partitions in only one way");
  }

  int members() {
    return members;
  }

  Candidate candidate() {
    return Candidate.of(
            Candidates.CONSUMERS, "Deal partitions to " + members + " consumers", byLoad.length)
        .placing(Scenario.regrouping(census, loads -> ofMembers(loads, byLoad)))
        .noting("scores the members' loads; the partitions and their alerts stay as they are");
  }

  Plan.Consumers describe() {
    double dealt = ofMembers(census.scoredLoads(), byLoad).ratio(basis);
    double ranged = ofMembers(census.scoredLoads(), byRange).ratio(basis);
    List<List<Integer>> assignment =
        IntStream.range(0, members)
            .mapToObj(
                m -> IntStream.range(0, byLoad.length).filter(p -> byLoad[p] == m).boxed().toList())
            .toList();
    String summary =
        "The busiest of %d consumers takes %s its fair share under Kafka's range assignor, and %s with partitions dealt by load%s."
            .formatted(
                members,
                Words.times(ranged),
                Words.times(dealt),
                byLoad.length <= 32 ? ": " + assignment : ", as plan.json lists them");
    return new Plan.Consumers(assignment, dealt, ranged, summary);
  }

  private RecordsAndBytes ofMembers(RecordsAndBytes loads, int[] member) {
    RecordsAndBytes sums = RecordsAndBytes.none(members);
    for (int p = 0; p < member.length; p++) {
      sums.add(member[p], loads.events()[p], loads.bytes()[p]);
    }
    return sums;
  }
}
