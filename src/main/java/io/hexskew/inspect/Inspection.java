package io.hexskew.inspect;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.hexskew.key.CellFields;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.SplitBy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The findings on one topic. All counts are of sampled records.
 *
 * @param complete false if the time or size limit ended the sample early
 * @param values null where the keys are cells and no field was named
 * @param partitioners the share of keyed records that each explains, largest first
 * @param secondPartitioner the one that explains what the first does not, if one does
 * @param loads the offsets that each partition holds
 * @param top the busiest value of what takes the key's role; null where the key keeps it
 */
public record Inspection(
    String topic,
    int partitions,
    long sampled,
    boolean complete,
    Keys keys,
    @Nullable Values values,
    Timestamps timestamps,
    List<Explained> partitioners,
    @Nullable String secondPartitioner,
    Split splitCells,
    @JsonIgnore Placing placing,
    @JsonIgnore long[] loads,
    @Nullable Top top) {

  @JsonProperty
  public @Nullable PlacedBy placedBy() {
    return placing.placedBy();
  }

  @JsonProperty
  public @Nullable SplitBy splitBy() {
    return placing.splitBy();
  }

  @JsonProperty
  public @Nullable Integer stalePartitionCount() {
    return placing.stalePartitions();
  }

  /** A value or a cell, its share of the records, and where the cell is. */
  public record Top(String value, double share, @Nullable String place) {}

  /**
   * What the keys hold.
   *
   * @param grid that of the cells, and {@code field} where in a key they stand, as options take
   *     them
   * @param suggested the keys look like that grid's, which nobody named
   * @param cellFields the fields of a key that holds several cells, and so counts as none
   * @param top the busiest keys, where they are not cells
   * @param missingOnOne the share of the records without a key that the fullest partition has
   * @param distinct different keys, cells or not
   * @param cells different cells in keys
   * @param missing records with no key
   * @param unreadable records whose key holds no cell
   */
  public record Keys(
      SortedMap<String, Long> forms,
      SortedMap<Integer, Long> resolutions,
      long distinct,
      long cells,
      long missing,
      long unreadable,
      List<String> unreadableExamples,
      String grid,
      @Nullable String field,
      boolean suggested,
      List<String> cellFields,
      List<BusyKey> top,
      double missingOnOne) {}

  /** A key as a terminal may show it, and its share of the sample. */
  public record BusyKey(String key, double share) {}

  /**
   * What the values hold.
   *
   * @param encodings values by {@code json}, {@code avro}, {@code protobuf}, {@code empty}, {@link
   *     #REGISTERED} or {@link #UNKNOWN}
   * @param schema the built-in schema that fits them, as {@code --value-schema} takes it
   * @param fields the options that read cells from the values; null if none were found
   * @param readable the share of values in which those options find a cell
   * @param resolutionChosen the resolution is a starting point, since positions have none
   * @param alternatives other fields that hold a cell or a position
   * @param problem why the schema of some values could not be used
   */
  public record Values(
      SortedMap<String, Long> encodings,
      @Nullable String schema,
      @Nullable CellFields fields,
      double readable,
      boolean resolutionChosen,
      List<String> alternatives,
      @Nullable String problem) {
    /** A value that names a schema which is not at hand. */
    public static final String REGISTERED = "registry";

    public static final String UNKNOWN = "unknown";
  }

  /**
   * How records are stamped.
   *
   * @param types records by {@code CreateTime} and {@code LogAppendTime}
   * @param missing records with no timestamp
   * @param inSeconds records stamped in seconds, where Kafka expects milliseconds
   * @param ahead records stamped well after the time of sampling, or after their neighbours
   * @param outOfOrder records stamped before an earlier record of their partition
   * @param p99Disorder 99% of records are at most this far behind
   */
  public record Timestamps(
      SortedMap<String, Long> types,
      @Nullable Instant oldest,
      @Nullable Instant newest,
      long missing,
      long inSeconds,
      long ahead,
      long outOfOrder,
      Duration p99Disorder,
      Duration maxDisorder) {}

  public record Explained(String name, double share) {}

  /**
   * Cells whose records are not all in one place.
   *
   * @param count cells seen on several partitions
   * @param sameKey those of them for which one and the same key was, which salting cannot explain
   */
  public record Split(long count, long sameKey, List<SplitCell> examples) {}

  public record SplitCell(String cell, List<Integer> partitions) {}
}
