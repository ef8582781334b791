package io.hexskew.inspect;

import io.hexskew.key.CellFields;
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
    Split splitCells) {

  /** A partitioner that explains this much is taken to be the one in use. */
  public static final double CONVINCING = 0.98;

  /**
   * What the keys hold.
   *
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
      List<String> unreadableExamples) {}

  /**
   * What the values hold.
   *
   * @param fields the options that read cells from the values; null if none were found
   * @param readable the share of values in which those options find a cell
   * @param resolutionChosen the resolution is a starting point, since positions have none
   * @param alternatives other fields that hold a cell or a position
   */
  public record Values(
      @Nullable CellFields fields,
      double readable,
      boolean resolutionChosen,
      List<String> alternatives) {}

  /**
   * How records are stamped.
   *
   * @param types records by {@code CreateTime} and {@code LogAppendTime}
   * @param missing records with no timestamp
   * @param ahead records stamped well after the time of sampling, or after their neighbours
   * @param outOfOrder records stamped before an earlier record of their partition
   * @param p99Disorder 99% of records are at most this far behind
   */
  public record Timestamps(
      SortedMap<String, Long> types,
      @Nullable Instant oldest,
      @Nullable Instant newest,
      long missing,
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
