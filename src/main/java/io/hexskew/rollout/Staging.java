package io.hexskew.rollout;

import io.hexskew.routing.internal.Move;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Cuts the way from one table to another into moves and stages. It knows keys only by the two
 * partitions that the tables give them, so it serves any two tables.
 */
final class Staging {
  /** A stage may end this much above the load that the rollout starts or ends with. */
  private static final double SLACK = 1.02;

  private final List<Move> moves = new ArrayList<>();
  private final List<Stage> stages = new ArrayList<>();
  private final Map<Flow, Double> waiting = new HashMap<>();
  private final double[] before;
  private final double[] loads;
  private final double[] after;
  private final double traffic;

  /** The sampled flows that the stage in hand has moved. */
  private final Map<Flow, Double> staged = new HashMap<>();

  private record Flow(int source, int target) {}

  Staging(RoutingTable from, RoutingTable to, TrafficSample sample, int wanted) {
    int partitions = sample.partitions();
    before = new double[partitions];
    after = new double[partitions];
    TopicRoutes old = TopicRoutes.of(from);
    TopicRoutes next = TopicRoutes.of(to);
    for (TrafficSample.Entry entry : sample.entries()) {
      Flow flow = new Flow(entry.placedBy(old, partitions), entry.placedBy(next, partitions));
      before[flow.source] += entry.weight();
      after[flow.target] += entry.weight();
      if (flow.source != flow.target) {
        waiting.merge(flow, entry.weight(), Double::sum);
      }
    }
    loads = before.clone();
    traffic = Arrays.stream(before).sum();
    double moving = sum(waiting);
    for (int stage = 1; stage < wanted && !waiting.isEmpty(); stage++) {
      // Each stage is larger than the last: of three, a sixth, a third and a half.
      fill(moving * (1 - (double) stage * (stage + 1) / wanted / (wanted + 1)));
      if (!waiting.isEmpty()) {
        endStage();
      }
    }
    // The last stage needs no moves but those of the sweep, which covers whatever is left.
    moves
        .subList(stages.isEmpty() ? 0 : stages.get(stages.size() - 1).made(), moves.size())
        .clear();
    sweep(partitions, possibleTargets(from, to));
    endStage();
  }

  List<Move> moves() {
    return moves;
  }

  List<Stage> stages() {
    return stages;
  }

  /** The partitions that end with less traffic than they have. */
  Set<Integer> relieved() {
    return IntStream.range(0, before.length)
        .filter(p -> after[p] < before[p])
        .boxed()
        .collect(Collectors.toSet());
  }

  /** Half of a swap overloads a partition, and the guardrail would blame the table for that. */
  private void fill(double toLeave) {
    double highest = Math.max(peak(before), peak(after)) * SLACK;
    do {
      make(mostHelpful(sum(waiting) - toLeave));
    } while (!waiting.isEmpty() && (sum(waiting) > toLeave || peak(loads) > highest));
  }

  /** At least one flow, and more until they carry {@code enough}, steepest first. */
  private Move mostHelpful(double enough) {
    List<Flow> flows = new ArrayList<>(waiting.keySet());
    flows.sort(
        Comparator.<Flow>comparingDouble(flow -> loads[flow.target] - loads[flow.source])
            .thenComparingInt(Flow::source)
            .thenComparingInt(Flow::target));
    Set<Integer> sources = new HashSet<>();
    Set<Integer> targets = new HashSet<>();
    double carried = 0;
    for (Flow flow : flows) {
      if (targets.contains(flow.source) || sources.contains(flow.target)) {
        continue;
      }
      if (sources.add(flow.source)) {
        carried += targets.stream().mapToDouble(target -> weight(flow.source, target)).sum();
      }
      if (targets.add(flow.target)) {
        carried += sources.stream().mapToDouble(source -> weight(source, flow.target)).sum();
      }
      if (carried >= enough) {
        break;
      }
    }
    return new Move(sources, targets);
  }

  /**
   * Covers every pair of partitions that is left, since a sample misses rare keys. Each target gets
   * a code with half of its bits set, and is a target in the moves of those bits. No such code lies
   * within another, so for any two partitions there is a move in which one is a target and the
   * other a source.
   */
  private void sweep(int partitions, List<Integer> possibleTargets) {
    int bits = 1;
    while (codes(bits).count() < possibleTargets.size()) {
      bits++;
    }
    int[] codes = codes(bits).toArray();
    for (int bit = 0; bit < bits; bit++) {
      Set<Integer> targets = new HashSet<>();
      for (int i = 0; i < possibleTargets.size(); i++) {
        if ((codes[i] >> bit & 1) == 1) {
          targets.add(possibleTargets.get(i));
        }
      }
      Set<Integer> sources =
          IntStream.range(0, partitions)
              .filter(source -> !targets.contains(source) && hasUncovered(source, targets))
              .boxed()
              .collect(Collectors.toSet());
      if (!sources.isEmpty()) {
        make(new Move(sources, targets));
      }
    }
  }

  private static IntStream codes(int bits) {
    return IntStream.range(0, 1 << bits).filter(code -> Integer.bitCount(code) == (bits + 1) / 2);
  }

  private boolean hasUncovered(int source, Set<Integer> targets) {
    return targets.stream().anyMatch(t -> moves.stream().noneMatch(move -> move.covers(source, t)));
  }

  /** Where a table only adds entries, keys can go nowhere but to the partitions that it lists. */
  private static List<Integer> possibleTargets(RoutingTable from, RoutingTable to) {
    RoutingTable unlisted = to.withEntries(Map.of());
    IntStream partitions =
        from.equals(unlisted) || (to.hashesAsStock() && from.isStock())
            ? to.entries().values().stream().flatMapToInt(Arrays::stream).distinct().sorted()
            : IntStream.range(0, to.partitions());
    return partitions.boxed().toList();
  }

  private void make(Move move) {
    moves.add(move);
    for (Flow flow : List.copyOf(waiting.keySet())) {
      if (move.covers(flow.source, flow.target)) {
        double weight = weight(flow.source, flow.target);
        loads[flow.source] -= weight;
        loads[flow.target] += weight;
        staged.put(flow, weight);
        waiting.remove(flow);
      }
    }
  }

  private void endStage() {
    SortedSet<Integer> sources = new TreeSet<>();
    SortedSet<Integer> targets = new TreeSet<>();
    for (Flow flow : staged.keySet()) {
      sources.add(flow.source);
      targets.add(flow.target);
    }
    double share = traffic == 0 ? 0 : sum(staged) / traffic;
    double ratio = traffic == 0 ? 0 : peak(loads) * loads.length / traffic;
    stages.add(new Stage(moves.size(), share, ratio, sources, targets));
    staged.clear();
  }

  private double weight(int source, int target) {
    return waiting.getOrDefault(new Flow(source, target), 0.0);
  }

  private static double sum(Map<Flow, Double> flows) {
    return flows.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  private static double peak(double[] loads) {
    return Arrays.stream(loads).max().orElse(0);
  }
}
