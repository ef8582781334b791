package io.hexskew.plan;

import io.hexskew.key.Shown;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Plan;
import io.hexskew.model.Words;
import io.hexskew.plan.fix.Candidate;
import io.hexskew.plan.fix.Commands;
import io.hexskew.plan.table.TableFitter;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.Promise;
import io.hexskew.routing.internal.RoutingTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * An option's steps and its whole cost, in words. Its {@code Fix} supplies the steps that are
 * specific to it.
 */
record Instructions(ProducerModel producer, Commands commands) {
  private static final String LIBRARY =
      "Add the library io.hexskew:hexskew-client to every producer, with these settings.";

  /** In order. {@code file} holds the option's table, if it has one. */
  List<Plan.Step> steps(Candidate option, String file) {
    List<Plan.Step> steps = new ArrayList<>(option.steps());
    RoutingTable table = option.table();
    if (table != null) {
      steps.addAll(canRollOut() ? rollout(table, file) : switchAtOnce(table, file));
    }
    if (option.scenario() != null && option.consumers() == null) {
      steps.add(new Plan.Step("An hour later, check the result.", commands.scan()));
    }
    if (steps.stream().anyMatch(step -> String.valueOf(step.code()).contains(Commands.BROKERS))) {
      steps.add(
          0,
          new Plan.Step(
              "Name your brokers, which the run does not know.", "BROKERS=localhost:9092"));
    }
    return steps;
  }

  /** A rollout starts from a table, or from where the Java client puts today's keys. */
  private boolean canRollOut() {
    return producer.hasTableInForce()
        || (producer.isReproduced()
            && producer.partitioner() == KnownPartitioner.MURMUR2
            && producer.placedBy() == null);
  }

  private List<Plan.Step> switchAtOnce(RoutingTable table, String file) {
    Plan.Step library = new Plan.Step(LIBRARY, commands.fileSettings(file));
    boolean rekeys =
        producer.placedBy() != null
            || producer.keys() == ProducerModel.Keys.ROLLED_UP
            || table.keyResolution() > producer.table().keyResolution();
    return rekeys ? List.of(keyBy(table), library) : List.of(library);
  }

  /** A table sees only the key. */
  private Plan.Step keyBy(RoutingTable table) {
    PlacedBy by = producer.placedBy();
    String key =
        by == null || producer.hasCells()
            ? "its cell at resolution " + table.keyResolution()
            : Shown.text(by.name());
    return new Plan.Step("Let the producers key each record by " + key + ".", null);
  }

  private List<Plan.Step> rollout(RoutingTable table, String file) {
    String command =
        commands.rollout(file) + (TableFitter.spreadKeys(table) > 0 ? " --allow-reorder" : "");
    List<Plan.Step> steps = new ArrayList<>();
    if (!producer.hasTableInForce()) {
      steps.add(new Plan.Step(LIBRARY, String.join("\n", Promise.PRODUCER_SETTINGS)));
      steps.add(new Plan.Step("Add it to every consumer. " + Promise.CONSUMER_SETUP, null));
    }
    steps.add(
        new Plan.Step(
            "Check that all clients are ready. This changes nothing.", command + " --dry-run"));
    if (table.keyResolution() > producer.table().keyResolution()) {
      steps.add(new Plan.Step("Publish the table, which moves nothing yet.", command));
      steps.add(keyBy(table));
    }
    steps.add(
        new Plan.Step(
            "Roll the table out. It moves keys in stages, and rolls back if skew or lag gets worse.",
            command));
    return steps;
  }

  List<String> costs(Candidate option, Plan.@Nullable Score score) {
    if (option.consumers() != null) {
      return List.of("No record moves, and no producer changes.");
    }
    if (!movesKeys(option)) {
      return List.of("The clients that write these records must change. No key moves.");
    }
    List<String> costs = new ArrayList<>();
    if (score != null) {
      costs.add(Words.finePercent(score.trafficMoved()) + " of the traffic changes partition.");
    }
    costs.add(StringUtils.capitalize(order(option)) + ".");
    if (option.rekeys()) {
      costs.add("The keys change, so whatever joins, compacts or looks up by key must follow.");
    }
    RoutingTable table = option.table();
    if (table == null || !canRollOut()) {
      if (table != null) {
        costs.add("Every producer needs hexskew's client library, which is for Java.");
      }
      costs.add(
          "While producers switch, a key's new records can be read before its old ones. Let the consumers catch up first.");
    } else {
      costs.add(
          "Every producer and every consumer needs hexskew's client library, which is for Java.");
      costs.add("A topic that is compacted, or that Kafka Streams reads, cannot be rolled out.");
      costs.add(
          TableFitter.spreadKeys(table) > 0
              ? "With --allow-reorder, the rollout promises no order while keys move."
              : "While keys move, the rollout keeps this promise. " + Promise.TEXT);
    }
    costs.add(
        "State does not move with a key: a consumer's store, cache or running total stays with the old partition.");
    return costs;
  }

  /** What order is left, as a clause. */
  String order(Candidate option) {
    String left =
        switch (option.order()) {
          case KEPT -> "order within each %s is kept";
          case PER_FINER_CELL -> "order holds only within each finer cell";
          case PER_FINER_CELL_IN_HOT_CELLS ->
              "in the split cells order holds only within each finer cell";
          case PER_KEY -> producer.hasCells() ? "locality is lost" : "order within each %s is lost";
          case PER_KEY_AND_FIELD ->
              "one %s's records stay in order only where that field is the same";
          case PER_FIELD ->
              "order by today's %s is lost: it holds only where that field is the same";
          case LOST_IN_HOT_CELLS -> "the spread %ss lose their order";
        };
    String unknown = ". Any locality or order across %1$ss that today's partitioner gives is lost";
    return (producer.hasUnknownPartitioner() ? left + unknown : left).formatted(producer.noun());
  }

  static boolean movesKeys(Candidate option) {
    return option.route() != null || option.order() != Plan.Order.KEPT;
  }
}
