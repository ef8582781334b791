package io.hexskew.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a job covers of one topic, as settled before it starts.
 *
 * @param from the start of the first window
 * @param to the end of the last window; null for a live job
 * @param openStart all of history is read: the run starts at its first window with a record
 * @param openEnd the run ends at its last window with a record
 * @param widths the partition counts over the range, oldest first; the first holds from the start
 * @param expectedEvents roughly how many records the range holds, for pacing and progress
 * @param keys how records are keyed; null where none has a key, or none was read
 * @param placing what decides the records' partitions. Where that is not the key, {@code keys}
 *     describes what is counted in its place
 * @param finerSample one record in this many is also counted at finer resolutions; 0 for none
 * @param notes what a reader of the results must know, a sentence or two each
 */
public record Scope(
    String topic,
    Instant from,
    @Nullable Instant to,
    boolean openStart,
    boolean openEnd,
    List<Width> widths,
    long expectedEvents,
    @Nullable Keying keys,
    Placing placing,
    int finerSample,
    List<String> notes)
    implements Serializable {

  /** Formats 1 and 2 have no {@code placing}. */
  public Scope {
    placing = requireNonNullElse(placing, Placing.UNKNOWN);
  }

  /** The topic has so many partitions from {@code since} on. */
  public record Width(Instant since, int partitions) implements Serializable {}

  /**
   * How records are keyed and placed.
   *
   * @param form the commonest key form, such as {@code hex}, or {@link #OPAQUE}
   * @param example one key in that form, from which the key of any other cell can be spelled
   * @param partitioner the known partitioner that explains the most sampled records
   * @param explained the share of sampled records that it explains
   * @param grid the label of the grid whose cells the keys or the values hold
   * @param field which of a structured key's cells counts
   */
  public record Keying(
      String form,
      byte[] example,
      String partitioner,
      double explained,
      String grid,
      @Nullable String field)
      implements Serializable {
    /** The form of keys that hold no cell. They have no example. */
    public static final String OPAQUE = "opaque";

    /** A partitioner that explains this share is taken to be the one in use. */
    public static final double CONVINCING = 0.98;

    private static final Set<String> COMPOSITE =
        Set.of("salted", "prefixed", "json-object", "connect-struct", "json-schema", "record");

    /** Whether a key in this form may hold more than its cell. */
    public static boolean isComposite(String form) {
      return COMPOSITE.contains(form);
    }

    /** Format 1 knows only H3. */
    public Keying {
      requireNonNull(form);
      requireNonNull(example);
      requireNonNull(partitioner);
      grid = requireNonNullElse(grid, "h3");
    }
  }

  /** An empty range, for a topic that could not be read. */
  public static Scope unread(String topic, Tumbling windows, Instant now) {
    Instant at = Instant.ofEpochMilli(windows.start(now.toEpochMilli()));
    return new Scope(
        topic,
        at,
        at,
        false,
        false,
        List.of(new Width(at, 1)),
        0,
        null,
        Placing.UNKNOWN,
        0,
        List.of());
  }

  /** The same range, as if the topic had always had so many partitions. */
  public Scope on(int partitions) {
    return new Scope(
        topic,
        from,
        to,
        openStart,
        openEnd,
        List.of(new Width(from, partitions)),
        expectedEvents,
        keys,
        placing,
        finerSample,
        notes);
  }

  /** The same range, with what a later sample showed. */
  public Scope placed(@Nullable Keying newKeys, Placing later) {
    // A short sample can miss a split that a longer one found.
    Placing newPlacing =
        later.splitBy() == null && Objects.equals(later.placedBy(), placing.placedBy())
            ? later.withSplit(placing.splitBy(), placing.hotPartition())
            : later;
    return new Scope(
        topic,
        from,
        to,
        openStart,
        openEnd,
        widths,
        expectedEvents,
        newKeys,
        newPlacing,
        finerSample,
        notes);
  }

  /** The partition count at the end of the range. */
  public int partitions() {
    return widths.get(widths.size() - 1).partitions();
  }
}
