package io.hexskew.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code plan.json}.
 *
 * @param heldOut false where the run was too short to cut, so the fit saw what it is scored on
 * @param options cheapest first, starting with no change
 * @param recommended the id of one of them
 * @param recommendation what to do and its predicted result, in a sentence or two
 * @param routing what {@code routing.json} holds
 * @param notes what limits the predictions
 */
public record Plan(
    int schema,
    String topic,
    Today today,
    Period fitted,
    Period scored,
    boolean heldOut,
    List<Option> options,
    Floor floor,
    @Nullable Capacity capacity,
    String recommended,
    String recommendation,
    Table routing,
    List<String> notes) {

  /**
   * How the topic is sharded now.
   *
   * @param keyForm null where keys are not the run's cells
   * @param reproduced by partitioner, the share of keyed records that are where it would put them
   */
  public record Today(
      int partitions,
      int resolution,
      @Nullable String keyForm,
      String partitioner,
      Map<String, Double> reproduced,
      String summary) {}

  public record Period(Instant from, Instant to, long events) {}

  /** A change, with either its score or the reason why it has none. */
  public record Option(
      String id,
      String change,
      int partitions,
      Order order,
      @Nullable Score score,
      @Nullable String note) {}

  /** Whether the records of one of today's cells still arrive in order. */
  public enum Order {
    KEPT,
    /** Only within each of the finer cells. */
    PER_FINER_CELL,
    /** Lost in the cells that are spread, kept in all others. */
    LOST_IN_HOT_CELLS
  }

  /**
   * What an option makes of the scored windows.
   *
   * @param ratio max/mean of {@code counts}
   * @param peakRatio max/mean in the window with the most events
   * @param busiestShare the busiest partition's share, which compares across partition counts
   * @param peakRate events a second on the busiest partition of any window
   * @param alerts incidents that would have fired
   * @param ratios max/mean of each window; NaN where it is too thin to judge
   */
  public record Score(
      double ratio,
      double peakRatio,
      double cov,
      double busiestShare,
      double peakRate,
      long alerts,
      long breachingWindows,
      double cellsMoved,
      double trafficMoved,
      long[] counts,
      @JsonIgnore double[] ratios) {}

  /**
   * The max/mean that no layout of whole cells beats on the scored windows.
   *
   * @param morePartitionsHelp they could carry less each than the best layout of today's count
   */
  public record Floor(
      String cell, double share, double ratio, boolean morePartitionsHelp, String summary) {}

  /**
   * How many partitions keep every consumer under half of {@code eventsPerSecond}.
   *
   * @param partitions null where no count does
   */
  public record Capacity(double eventsPerSecond, @Nullable Integer partitions, String summary) {}

  /** A routing table: the option that it carries out, fitted again on the whole run. */
  public record Table(String option, String version, int cells, int spreadCells, String summary) {}

  /** The sentences on the floor, the capacity and the routing table. */
  public List<String> findings() {
    return capacity == null
        ? List.of(floor.summary(), routing.summary())
        : List.of(floor.summary(), capacity.summary(), routing.summary());
  }

  public Option option(String id) {
    return options.stream().filter(option -> option.id().equals(id)).findFirst().orElseThrow();
  }

  /** The score of an option that has one. */
  public Score score(String id) {
    return requireNonNull(option(id).score());
  }
}
