package io.hexskew.finding;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.KeyMask;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.CellCounts;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.KeyLoads;
import io.hexskew.model.Placing;
import io.hexskew.model.TopCell;
import io.hexskew.model.TopKey;
import io.hexskew.model.Window;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The load of some of a topic's windows, by partition, cell and key. */
public final class RangeLoad {
  /** A key is not named for a partition's bytes unless it has this part of them. */
  private static final double PART_OF_THE_BYTES = 0.25;

  private static final Set<Cause> NO_KEYS_FAULT =
      Set.of(Cause.UNKEYED, Cause.NULL_ISLAND, Cause.STALE_PARTITION_COUNT);

  /**
   * The cells, or the keys that hold none.
   *
   * @param bytes empty unless bytes are the basis
   */
  public record Keys(LoadByKey records, LoadByKey bytes, ShareIntervals intervals) {
    private Keys(ShareIntervals intervals) {
      this(new LoadByKey(), new LoadByKey(), intervals);
    }
  }

  private final Basis basis;
  private final Predicate<Instant> includes;
  private final boolean keysPlaceNothing;
  private final PartitionTotals records;
  private final PartitionTotals bytes;
  private final Keys cells = new Keys(ShareIntervals.ofCells());
  private final Keys keys = new Keys(ShareIntervals.ofKeys());
  private final Map<Long, String> texts = new HashMap<>();

  /** What the windows themselves list, which is all there is in a run without {@code cells/}. */
  private final LoadByKey listedRecords = new LoadByKey();

  private final LoadByKey listedBytes = new LoadByKey();

  /** Records in windows whose keys are no cells, less those in windows whose keys are. */
  private long opaque;

  private RangeLoad(TopicRun run, Predicate<Instant> includes, Basis basis) {
    this.basis = basis;
    this.includes = includes;
    keysPlaceNothing = run.scope().placing().kind() == Placing.Kind.NOTHING;
    records = new PartitionTotals(run.rule());
    bytes = new PartitionTotals(run.rule());
  }

  /** {@code includes} is asked with a window's start. */
  static RangeLoad of(TopicRun run, Predicate<Instant> includes, Basis basis) {
    RangeLoad load = new RangeLoad(run, includes, basis);
    run.lines().windows().accept(load::add);
    run.lines().cells().accept(load::add);
    // A window with thousands of keys stores only the busier ones, so both are lower bounds.
    load.placing().records().raiseTo(load.listedRecords);
    load.placing().bytes().raiseTo(load.listedBytes);
    return load;
  }

  public PartitionTotals records() {
    return records;
  }

  public PartitionTotals bytes() {
    return bytes;
  }

  /** Where the keys are no cells, these are only positions. */
  public Keys cells() {
    return cells;
  }

  /** On a topic of cells, these are broken keys. */
  public Keys keys() {
    return keys;
  }

  public boolean keysAreCells() {
    return opaque <= 0;
  }

  /** Whichever of the two placed the records. */
  public Keys placing() {
    return keysAreCells() ? cells : keys;
  }

  public boolean sampled() {
    return cells.intervals().estimated();
  }

  /** Only windows hold the text of keys, so one that led none goes by its id. */
  public String text(long id) {
    return id > Cells.NONE ? Cells.text(id) : texts.getOrDefault(id, KeyMask.nameOf(id));
  }

  /** The busiest by records, busiest first. */
  public List<KeyShare> busiest(Keys of, int limit) {
    return LoadByKey.busiest(of.records().totals(), limit).stream()
        .map(id -> share(of, id))
        .toList();
  }

  Figures figures(Instant from, Instant to, Finding.@Nullable Hot hot) {
    return new Figures(
        from,
        to,
        records.byPartition(),
        bytes.byPartition(),
        ratio(records, Basis.RECORDS, hot),
        ratio(bytes, Basis.BYTES, hot),
        hot == null ? busiest(placing(), 1).stream().findFirst().orElse(null) : blamed(hot));
  }

  /** The busiest key of a partition by the basis; null where none is known or stands out. */
  @Nullable KeyShare busiestOn(int partition) {
    boolean bySize = basis == Basis.BYTES;
    Long2LongMap loads = (bySize ? placing().bytes() : placing().records()).on(partition);
    double least = bySize ? PART_OF_THE_BYTES * bytes.at(partition) : 0;
    return LoadByKey.busiest(loads, 1).stream()
        .filter(id -> loads.get((long) id) >= least)
        .map(id -> share(placing(), id))
        .findFirst()
        .orElse(null);
  }

  private @Nullable KeyShare blamed(Finding.Hot hot) {
    if (keysPlaceNothing || NO_KEYS_FAULT.contains(hot.cause())) {
      return null;
    }
    KeyShare key = busiestOn(hot.partition());
    // A key that has most of its records elsewhere did not make this partition hot.
    return key != null && 2 * placing().records().on(hot.partition()).get(key.id()) >= key.records()
        ? key
        : null;
  }

  private static @Nullable Double ratio(
      PartitionTotals loads, Basis of, Finding.@Nullable Hot hot) {
    if (loads.total() == 0) {
      return null;
    }
    return hot != null && hot.basis() == of ? loads.multiple(hot.partition()) : loads.ratio();
  }

  private KeyShare share(Keys of, long id) {
    long own = of.records().total(id);
    long known = of.intervals().events();
    double share = (double) own / Math.max(own, known > 0 ? known : records.total());
    return new KeyShare(
        id,
        text(id),
        of.records().partitionOf(id),
        own,
        share,
        of.intervals().of(Cells.hex(id), share),
        of.bytes().isEmpty() ? null : (double) of.bytes().total(id) / bytes.total());
  }

  private void add(Window window) {
    Collection<TopKey> listed = listed(window);
    for (TopKey key : listed) {
      long id = Cells.ofHex(key.id());
      if (!key.key().equals(OpaqueKey.fingerprint(id))) {
        texts.put(id, key.key());
      }
    }
    if (!includes.test(window.start())) {
      return;
    }
    records.add(window.counts());
    bytes.add(requireNonNullElse(window.bytes(), new long[0]));
    cells.intervals().add(window);
    keys.intervals().add(window);
    opaque += listed.isEmpty() ? 0 : window.topKeys() == null ? -window.events() : window.events();
    for (TopKey key : listed) {
      listedRecords.add(Cells.ofHex(key.id()), key.partition(), key.events());
      if (basis == Basis.BYTES && key.bytes() > 0) {
        listedBytes.add(Cells.ofHex(key.id()), key.partition(), key.bytes());
      }
    }
  }

  /** The keys or cells that a window names and that placed its records, each once. */
  private static Collection<TopKey> listed(Window window) {
    Diagnosis diagnosis = window.diagnosis();
    Stream<TopKey> named =
        window.topKeys() != null
            ? Stream.concat(
                window.topKeys().stream(),
                Stream.ofNullable(diagnosis == null ? null : diagnosis.key()))
            : Stream.concat(
                    requireNonNullElse(window.topCells(), List.<TopCell>of()).stream(),
                    Stream.ofNullable(diagnosis == null ? null : diagnosis.cell()))
                .map(c -> new TopKey(c.cell(), c.hex(), c.partition(), c.events(), 0, 0, null));
    return Stream.concat(named, Stream.ofNullable(window.heaviest()))
        .collect(
            Collectors.toMap(
                TopKey::id,
                key -> key,
                (first, again) -> first.bytes() > 0 ? first : withBytes(first, again.bytes())))
        .values();
  }

  /** A window lists its busiest cells without their bytes. */
  private static TopKey withBytes(TopKey cell, long bytes) {
    return new TopKey(cell.key(), cell.id(), cell.partition(), cell.events(), 0, bytes, null);
  }

  private void add(CellCounts line) {
    if (!includes.test(line.start())) {
      return;
    }
    add(cells, line.cells(), line.partitions(), line.events(), line.bytes());
    KeyLoads others = line.keys();
    if (others != null) {
      add(keys, others.shownIds(), others.partitions(), others.events(), others.bytes());
    }
  }

  private void add(
      Keys to, List<String> ids, int[] partitions, long[] events, long @Nullable [] sizes) {
    for (int i = 0; i < ids.size(); i++) {
      long id = Cells.ofHex(ids.get(i));
      to.records().add(id, partitions[i], events[i]);
      if (basis == Basis.BYTES && sizes != null) {
        to.bytes().add(id, partitions[i], sizes[i]);
      }
    }
  }
}
