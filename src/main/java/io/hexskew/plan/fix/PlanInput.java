package io.hexskew.plan.fix;

import static java.util.Objects.requireNonNull;

import io.hexskew.finding.Finding;
import io.hexskew.model.ClusterView;
import io.hexskew.model.Plan;
import io.hexskew.plan.table.TableFitter;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.PlanTimeline;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.plan.traffic.TopicTraffic;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Fix} is given.
 *
 * @param group the consumer group to assign partitions to, if one is known
 * @param fitters null where the run does not know what placed the records
 */
public record PlanInput(
    TopicTraffic traffic,
    KeyCensus census,
    ProducerModel producer,
    Finding finding,
    ClusterView.@Nullable Membership group,
    boolean allowSpread,
    Commands commands,
    @Nullable Fitters fitters) {
  static final String SALTED = "the keys' salts or prefixes are not in the run";
  static final String NO_FINER_CELLS = "the run has no coordinates or finer cells";

  /** A table is fitted on the earlier windows to be scored, and on all to be deployed. */
  public record Fitters(TableFitter earlier, TableFitter whole) {
    public static @Nullable Fitters of(
        TopicTraffic traffic, KeyCensus census, ProducerModel model) {
      IntFunction<TableFitter> upTo = end -> new TableFitter(traffic, census, model, end);
      PlanTimeline timeline = traffic.timeline();
      return model.knowsKeys()
          ? new Fitters(upTo.apply(timeline.fitEnd()), upTo.apply(timeline.size()))
          : null;
    }
  }

  int partitions() {
    return traffic.partitions();
  }

  Candidate option(String id, String change) {
    return new Candidate(id, change, partitions());
  }

  /** The cells or keys whose entries differ from those of the table in force. */
  Stream<Long> changedBy(RoutingTable next) {
    Map<Long, int[]> before = producer.table().entries();
    Map<Long, int[]> after = next.entries();
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .filter(id -> !Arrays.equals(before.get(id), after.get(id)));
  }

  /** An option that hashes today's cells or keys, or their ancestors or descendants. */
  Candidate hashed(
      Candidate option, KnownPartitioner known, boolean finer, LongUnaryOperator unit) {
    int count = option.partitions();
    Route route = Route.hashing(finer, unit, producer.hashing(known, count));
    return option.placing(scenario(route, known, count)).routing(route, null);
  }

  /**
   * An option that a routing table carries out. A table sees only a record's key, so whatever else
   * places the records must become their key.
   */
  Candidate tabled(
      String id, Function<TableFitter, RoutingTable> fit, Function<RoutingTable, String> change) {
    RoutingTable deployed = fit.apply(requireNonNull(fitters).whole());
    RoutingTable scored = traffic.timeline().heldOut() ? fit.apply(fitters.earlier()) : deployed;
    Scenario scenario =
        scenario(Route.of(scored, producer), scored.header().fallback(), scored.partitions());
    return new Candidate(id, change.apply(deployed), deployed.partitions())
        .costing(Plan.Order.KEPT, producer.placedBy() != null)
        .placing(scenario)
        .routing(Route.of(deployed, producer), deployed);
  }

  private Scenario scenario(Route route, KnownPartitioner fallback, int count) {
    return route.finer()
        ? new FinerLayout(census, count, route.partitions(), traffic.scope().finerSample())
        : new KeyLayout(census, count, route.partitions(), producer.lightMoved(fallback, count));
  }
}
