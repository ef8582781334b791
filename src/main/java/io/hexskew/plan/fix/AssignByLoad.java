package io.hexskew.plan.fix;

import io.hexskew.key.Shown;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.ClusterView;
import io.hexskew.model.Plan;
import io.hexskew.model.Words;
import io.hexskew.plan.table.Balancer;
import io.hexskew.plan.table.LoadProfile;
import io.hexskew.plan.table.Pieces;
import io.hexskew.plan.traffic.RecordsAndBytes;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Assigns today's partitions to a group's members by load, which needs no change to producers. */
final class AssignByLoad implements Fix {
  private static final String ID = "consumers";
  private static final String CHANGE = "Assign partitions to consumers by load";

  @Override
  public List<Candidate> propose(PlanInput input) {
    ClusterView.Membership group = input.group();
    if (group == null) {
      return List.of(input.option(ID, CHANGE).noting("give the size of the group as --consumers"));
    }
    int members = group.members();
    int partitions = input.partitions();
    if (members < 2) {
      return List.of(input.option(ID, CHANGE).noting("one member reads every partition"));
    }
    int[] byRange = byRange(partitions, members);
    int[] held = held(group.assignment(), partitions);
    int[] present = held == null ? byRange : held;
    Basis basis = input.traffic().basis();
    LoadProfile loads = LoadProfile.ofTotals(input.census().fittedLoads().of(basis));
    Pieces pieces = new Pieces(loads, members, p -> new int[] {present[p]});
    Balancer.even(pieces);
    int[] byLoad = IntStream.range(0, partitions).map(p -> pieces.list(p)[0]).toArray();

    RecordsAndBytes scored = input.census().scoredLoads();
    ToDoubleFunction<int[]> ratio = member -> ofMembers(scored, member, members).ratio(basis);
    double before = ratio.applyAsDouble(present);
    boolean gains = Plan.Score.isWorthwhile(ratio.applyAsDouble(byLoad), before);
    int[] chosen = gains ? byLoad : present;
    double after = ratio.applyAsDouble(chosen);
    List<List<Integer>> assignment = partitionsOfEach(chosen, members);
    String summary =
        "The busiest of %s takes %s its fair share under %s, and %s."
            .formatted(
                held == null
                    ? Words.count(members, "consumer")
                    : "the %d members of %s".formatted(members, Shown.text(group.group())),
                Words.times(before),
                held == null ? "Kafka's range assignor" : "the present assignment",
                gains
                    ? Words.times(after) + " with partitions assigned by load"
                    : "assigning partitions by load gains nothing on that");
    Candidate option =
        input
            .option(ID, CHANGE)
            .assigning(
                new Plan.Consumers(
                    assignment, after, ratio.applyAsDouble(byRange), before, summary));
    if (!gains) {
      return List.of(option.noting("the present assignment is about as even as any"));
    }
    return List.of(
        option
            .as(Candidate.Role.RELIEF, "the partitions stay skewed")
            .placing(window -> new Scenario.Placed(ofMembers(window.found(), byLoad, members), 0))
            .noting("scores the members' loads; the partitions and their alerts stay as they are")
            .step(
                "Give each member one of these lists of partitions, with assign(). The group then no longer replaces a member that fails.",
                assignment.toString()));
  }

  /** By partition, the member that Kafka's range assignor gives it to. */
  private static int[] byRange(int partitions, int members) {
    int each = partitions / members;
    int larger = partitions % members;
    return IntStream.range(0, partitions)
        .map(p -> p < larger * (each + 1) ? p / (each + 1) : (p - larger) / each)
        .toArray();
  }

  /** By partition, the number of the member that holds it; null unless all have one. */
  private static int @Nullable [] held(List<@Nullable String> assignment, int partitions) {
    List<@Nullable String> members = assignment.stream().distinct().toList();
    return assignment.size() != partitions || members.stream().anyMatch(Objects::isNull)
        ? null
        : assignment.stream().mapToInt(members::indexOf).toArray();
  }

  private static List<List<Integer>> partitionsOfEach(int[] member, int members) {
    return IntStream.range(0, members)
        .mapToObj(
            m -> IntStream.range(0, member.length).filter(p -> member[p] == m).boxed().toList())
        .toList();
  }

  private static RecordsAndBytes ofMembers(RecordsAndBytes loads, int[] member, int members) {
    RecordsAndBytes sums = RecordsAndBytes.none(members);
    for (int p = 0; p < member.length; p++) {
      sums.add(member[p], loads.events()[p], loads.bytes()[p]);
    }
    return sums;
  }
}
