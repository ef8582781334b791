package io.hexskew.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.hexskew.model.Alert.Basis;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code plan.json}.
 *
 * @param finding whether the topic is skewed and why, as every view says it
 * @param simulated why the placement is not that of a real topic, if it is not
 * @param basis what the options even out
 * @param heldOut false where the run was too short to cut, so the fit saw what it is scored on
 * @param options cheapest first, starting with no change
 * @param recommended the id of one of them; null where the topic is skewed and only the user can
 *     choose
 * @param recommendation what to do, its gain and its cost
 * @param choices the ids of the options that are left to the user where skew remains
 * @param routing what {@code routing.json} holds; null where no table is recommended
 * @param notes what limits the predictions
 */
public record Plan(
    int schema,
    String topic,
    String finding,
    @Nullable String simulated,
    Today today,
    Basis basis,
    Period fitted,
    Period scored,
    boolean heldOut,
    List<Option> options,
    @Nullable Floor floor,
    @Nullable Capacity capacity,
    @Nullable Consumers consumers,
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String recommended,
    String recommendation,
    List<String> choices,
    @Nullable Table routing,
    List<String> notes) {
  /** The one table to deploy. Where the plan recommends none, there is no such file. */
  public static final String ROUTING = "routing.json";

  /**
   * How the topic is sharded now.
   *
   * @param grid like {@code resolution}, null where the run counted no cells
   * @param keyForm null where keys are not what the run counted
   * @param routing the version of the table in force
   * @param reproduced by partitioner, the share of keyed records that are where it would put them
   */
  public record Today(
      int partitions,
      @Nullable String grid,
      @Nullable Integer resolution,
      @Nullable String keyForm,
      String partitioner,
      @Nullable String routing,
      Map<String, Double> reproduced,
      String summary) {}

  public record Period(Instant from, Instant to, long events) {}

  /**
   * A change, with either its score or the reason why it has none.
   *
   * @param rekeys producers must change their keys
   * @param neighboursKept the share of pairs of adjacent, active cells that lie on one partition;
   *     null where there are no such pairs or the option has no score
   * @param table the file of the routing table that carries it out
   * @param passedOver why it is not recommended, where its ratio is lower than the recommended
   *     one's
   * @param steps like {@code costs}, empty unless it is recommended or among the choices
   */
  public record Option(
      String id,
      String change,
      int partitions,
      Order order,
      boolean rekeys,
      @Nullable Score score,
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Double neighboursKept,
      @Nullable String table,
      @Nullable String note,
      @Nullable String passedOver,
      List<Step> steps,
      List<String> costs) {}

  /** Something to do, and the command or the settings to copy for it. */
  public record Step(String text, @Nullable String code) {}

  /** Whether the records of one of today's cells or keys still arrive in order. */
  public enum Order {
    KEPT,
    /** Only within each of the finer cells. */
    PER_FINER_CELL,
    /** In the cells that are split only within each finer cell; kept in all others. */
    PER_FINER_CELL_IN_HOT_CELLS,
    /** Only within each key, where something else places the records today. */
    PER_KEY,
    /** Only among the records of one of today's keys that also share a field's value. */
    PER_KEY_AND_FIELD,
    /** Only among records that share a field's value. */
    PER_FIELD,
    /** Lost in the cells or keys that are spread, kept in all others. */
    LOST_IN_HOT_CELLS
  }

  /**
   * What an option makes of the scored windows. Figures that name no basis are in the plan's.
   *
   * @param ratio how many fair shares of the records the busiest partition takes
   * @param peakRatio the ratio in the window with the most events
   * @param busiestShare the busiest partition's share, which compares across partition counts
   * @param peakRate events a second on the busiest partition of any window
   * @param alerts incidents that would have fired
   * @param ratios of each window; NaN where it is not judged
   * @param steadyRatio the mean of {@link #worseRatio} over the quarters of the scored part
   * @param ofMembers the loads are those of a group's members, and not of partitions
   */
  public record Score(
      double ratio,
      @Nullable Double bytesRatio,
      double peakRatio,
      double cov,
      double busiestShare,
      double peakRate,
      long alerts,
      long breachingWindows,
      double cellsMoved,
      double trafficMoved,
      long[] counts,
      long @Nullable [] bytes,
      @JsonIgnore double[] ratios,
      @JsonIgnore double steadyRatio,
      @JsonIgnore boolean ofMembers) {
    /** A difference in ratio of less than this share is not worth paying for. */
    public static final double WORTHWHILE = 0.1;

    public static boolean isWorthwhile(double ratio, double against) {
      return ratio <= against * (1 - WORTHWHILE);
    }

    public double ratioOf(Basis basis) {
      return basis == Basis.BYTES && bytesRatio != null ? bytesRatio : ratio;
    }

    public long[] loadsOf(Basis basis) {
      return basis == Basis.BYTES && bytes != null ? bytes : counts;
    }

    /** The higher of the ratios in records and in bytes. */
    public double worseRatio() {
      return Math.max(ratio, ratioOf(Basis.BYTES));
    }
  }

  /**
   * The ratio that no layout of whole cells or keys beats on the scored windows.
   *
   * @param cell the hottest cell, or the fingerprint of the hottest key
   * @param morePartitionsHelp they could carry less each than the best layout of today's count
   */
  public record Floor(
      String cell, double share, double ratio, boolean morePartitionsHelp, String summary) {}

  /**
   * How many partitions keep every consumer under half of the given rate, which is one of the two.
   *
   * @param partitions null where no count does
   */
  public record Capacity(
      @Nullable Double eventsPerSecond,
      @Nullable Double bytesPerSecond,
      @Nullable Integer partitions,
      String summary) {}

  /**
   * Today's partitions, assigned to a group's members by load.
   *
   * @param assignment the partitions of each member
   * @param ratio how many fair shares the busiest member then takes
   * @param rangeRatio the same under Kafka's range assignor
   * @param presentRatio the same under the assignment that a scan saw, or else the range assignor's
   */
  public record Consumers(
      List<List<Integer>> assignment,
      double ratio,
      double rangeRatio,
      double presentRatio,
      String summary) {}

  /**
   * The recommended table, fitted again on the whole run.
   *
   * @param cells its entries
   * @param keyResolution where the table needs finer keys than today's, their resolution
   */
  public record Table(
      String option,
      String version,
      int cells,
      int spreadCells,
      @Nullable Integer keyResolution,
      String summary) {}

  /** The sentences on the floor, the capacity and the consumers. */
  public List<String> findings() {
    return Stream.of(
            floor == null ? null : floor.summary(),
            capacity == null ? null : capacity.summary(),
            consumers == null ? null : consumers.summary())
        .filter(Objects::nonNull)
        .toList();
  }

  /** Where the table of an option is written, within the plan's folder. */
  public static String fileOf(String option) {
    return "options/" + option + ".json";
  }

  /** The recommended change, if there is one, and then the choices. */
  public List<Option> offered() {
    return Stream.concat(Stream.ofNullable(recommended), choices.stream())
        .map(this::option)
        .filter(option -> !option.steps().isEmpty())
        .toList();
  }

  public Option option(String id) {
    return options.stream().filter(option -> option.id().equals(id)).findFirst().orElseThrow();
  }

  /** The score of an option that has one. */
  public Score score(String id) {
    return requireNonNull(option(id).score());
  }
}
