package io.hexskew.routing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hexskew.key.Key;
import io.hexskew.key.KeySpace;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.InputException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The content of a {@code routing.json}, and the rule that applies it. Immutable. */
public final class RoutingTable implements Serializable {
  /** The one that is written. */
  public static final int SCHEMA = 2;

  public static final int MAX_PARTITIONS = 100_000;

  private static final long serialVersionUID = 3L;
  private static final byte[] NOTHING = {};

  /** In a sparse table, a look-up of a key that is not listed seldom takes a second step. */
  private static final int LEAST_SLOTS = 2048;

  private final Header header;
  private final String version;

  /** A hash table with open addressing, since a producer looks up every record that it sends. */
  private final long[] ids;

  private final int[][] lists;
  private final int size;

  /** Bit r is set where a cell of resolution r is listed and routes its descendants. */
  private final int ancestorLevels;

  /** Some entries are keys that hold no cell. */
  private final boolean listsKeys;

  /**
   * The JSON of a table that was read in schema 1. It is passed on as it is, since the same entries
   * in schema 2 would move keys that are finer than they are.
   */
  private final byte @Nullable [] original;

  /** All of a table but its entries and version. */
  public static final class Header implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int schema;
    private final KeySpace space;
    private final int resolution;
    private final int keyResolution;
    private final int partitions;
    private final KnownPartitioner fallback;
    private final String keyForm;

    public Header(
        int schema,
        KeySpace space,
        int resolution,
        int keyResolution,
        int partitions,
        KnownPartitioner fallback,
        String keyForm) {
      this.schema = schema;
      this.space = space;
      this.resolution = resolution;
      this.keyResolution = keyResolution;
      this.partitions = partitions;
      this.fallback = fallback;
      this.keyForm = keyForm;
    }

    /** For keys that are H3 cells of this resolution. */
    public Header(int resolution, int partitions, KnownPartitioner fallback, String keyForm) {
      this(SCHEMA, KeySpace.H3, resolution, resolution, partitions, fallback, keyForm);
    }

    /** Under 1 an entry routes only its own cell; under 2 also the cell's descendants. */
    public int schema() {
      return schema;
    }

    /** How a key is read. */
    public KeySpace space() {
      return space;
    }

    /** Under schema 2, an unlisted key that is finer is hashed as its ancestor at this one. */
    public int resolution() {
      return resolution;
    }

    /** That of the keys that the table was planned for. It routes nothing. */
    public int keyResolution() {
      return keyResolution;
    }

    public int partitions() {
      return partitions;
    }

    /** Places every key that is not listed. */
    public KnownPartitioner fallback() {
      return fallback;
    }

    /** It informs, and routes nothing. */
    public String keyForm() {
      return keyForm;
    }

    /** The same under schema 2, for keys of this resolution. */
    public Header nested(int forKeysAt) {
      return new Header(SCHEMA, space, resolution, forKeysAt, partitions, fallback, keyForm);
    }

    /** The same for another partition count. */
    public Header on(int count) {
      return new Header(schema, space, resolution, keyResolution, count, fallback, keyForm);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Header && fields().equals(((Header) other).fields());
    }

    @Override
    public int hashCode() {
      return fields().hashCode();
    }

    private List<Object> fields() {
      return List.of(schema, space, resolution, keyResolution, partitions, fallback, keyForm);
    }
  }

  /** A table of schema 2, whose version is the hash of its content. */
  public RoutingTable(Header header, Map<Long, int[]> entries) {
    this(header.nested(header.keyResolution()), entries, null, null);
  }

  RoutingTable(
      Header header,
      Map<Long, int[]> entries,
      @Nullable String version,
      byte @Nullable [] original) {
    this.header = header;
    this.original = original;
    size = entries.size();
    ids = new long[Math.max(LEAST_SLOTS, Integer.highestOneBit(size + 1) * 4)];
    lists = new int[ids.length][];
    int levels = 0;
    for (Map.Entry<Long, int[]> entry : entries.entrySet()) {
      long id = entry.getKey();
      int slot = slot(id);
      ids[slot] = id;
      lists[slot] = entry.getValue().clone();
      levels |= routesDescendants() && id > 0 ? 1 << Cells.resolution(id) : 0;
    }
    ancestorLevels = levels;
    listsKeys = entries.keySet().stream().anyMatch(OpaqueKey::isId);
    this.version = version != null ? version : TableWriter.hash(header, entries());
  }

  /** A table that puts every key where the Java client does. */
  public static RoutingTable stock(int partitions) {
    return new RoutingTable(
        new Header(Cells.MAX_RESOLUTION, partitions, KnownPartitioner.MURMUR2, "hex"), Map.of());
  }

  /** Whether every key that is not listed goes where the Java client puts it. */
  public boolean hashesAsStock() {
    return header.fallback() == KnownPartitioner.MURMUR2
        && (!routesDescendants() || resolution() == header.space().grid().maxResolution());
  }

  /** Whether every key does. */
  public boolean isStock() {
    return size == 0 && hashesAsStock();
  }

  /** Reads a table, refusing one that is damaged with an {@link InputException}. */
  public static RoutingTable load(Path file) {
    return TableReader.read(file);
  }

  /** As {@link #load}, for a table that came from {@code source}, which a refusal names. */
  public static RoutingTable parse(byte[] json, String source) {
    return TableReader.read(json, source);
  }

  /** Where a record goes on a topic that has the table's partition count. */
  public int partition(byte @Nullable [] key, byte @Nullable [] value) {
    long id = idOf(key);
    int[] list = list(id);
    if (list == null) {
      return unlisted(key, id, value, header.partitions());
    }
    if (list.length == 1) {
      return list[0];
    }
    byte[] suffix = OpaqueKey.isId(id) ? null : parsed(key).suffix();
    return list[hashOf(suffix != null ? suffix : value) % list.length];
  }

  /** Whether the key's entry lists several partitions, so that a record's value may decide. */
  public boolean spreads(byte[] key) {
    int[] list = list(idOf(key));
    return list != null && list.length > 1;
  }

  /** Whether records with this very key go to several partitions. A suffix keeps them together. */
  public boolean spreadsByValue(byte[] key) {
    return spreads(key) && (OpaqueKey.isId(idOf(key)) || parsed(key).suffix() == null);
  }

  /** Where a record goes on a topic to which the entries do not apply. */
  int fallback(byte @Nullable [] key, byte @Nullable [] value, int partitions) {
    return unlisted(key, idOf(key), value, partitions);
  }

  /** The entry that decides for a cell or key: itself, its finest listed ancestor, or none. */
  public long listedAs(long id) {
    return ids[decidingSlot(id)];
  }

  /** The partitions of that entry, not to be changed; null where the fallback decides. */
  public int @Nullable [] list(long id) {
    return lists[decidingSlot(id)];
  }

  /** The cell whose key the fallback hashes in place of this one's. */
  public long hashedAs(long id) {
    return routesDescendants() && id > 0 ? Cells.parent(id, header.resolution()) : id;
  }

  /** The largest cell around this one that the table treats as a whole. */
  public long unit(long id) {
    long listed = listedAs(id);
    return listed > 0 && Cells.resolution(listed) > header.resolution() ? listed : hashedAs(id);
  }

  public boolean routesDescendants() {
    return header.schema() > 1;
  }

  public Header header() {
    return header;
  }

  public int partitions() {
    return header.partitions();
  }

  public int resolution() {
    return header.resolution();
  }

  /** The resolution at which producers must key for the table to do what was planned. */
  public int keyResolution() {
    return header.keyResolution();
  }

  public String version() {
    return version;
  }

  /** The number of entries. */
  public int size() {
    return size;
  }

  /** A copy of the entries. */
  public SortedMap<Long, int[]> entries() {
    SortedMap<Long, int[]> entries = new TreeMap<>();
    for (int slot = 0; slot < ids.length; slot++) {
      if (ids[slot] != Cells.NONE) {
        entries.put(ids[slot], lists[slot].clone());
      }
    }
    return entries;
  }

  /** The same header over other entries. */
  public RoutingTable withEntries(Map<Long, int[]> entries) {
    return new RoutingTable(header, entries);
  }

  /** The table as {@code routing.json}. */
  public String toJson() {
    return original != null
        ? new String(original, UTF_8)
        : TableWriter.json(header, entries(), version);
  }

  public byte[] toBytes() {
    return toJson().getBytes(UTF_8);
  }

  /** By content, whatever the two versions are called. */
  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof RoutingTable)) {
      return false;
    }
    RoutingTable table = (RoutingTable) other;
    return header.equals(table.header)
        && size == table.size
        && entries().entrySet().stream()
            .allMatch(
                entry -> Arrays.equals(entry.getValue(), table.lists[table.slot(entry.getKey())]));
  }

  @Override
  public int hashCode() {
    return 31 * header.hashCode() + size;
  }

  private long idOf(byte @Nullable [] key) {
    return key == null || listsKeys
        ? header.space().idOf(key)
        : header.space().cellOf(ByteBuffer.wrap(key));
  }

  private Key parsed(byte @Nullable [] keyWithCell) {
    return requireNonNull(header.space().parse(keyWithCell));
  }

  /** The slot of the entry that decides, or an empty one. */
  private int decidingSlot(long id) {
    int slot = slot(id);
    int coarser = id > 0 ? ancestorLevels & ((1 << Cells.resolution(id)) - 1) : 0;
    while (ids[slot] == Cells.NONE && coarser != 0) {
      int finest = Integer.highestOneBit(coarser);
      slot = slot(Cells.parent(id, Integer.numberOfTrailingZeros(finest)));
      coarser ^= finest;
    }
    return slot;
  }

  /** The slot that holds an id, or the empty one where it would go. */
  private int slot(long id) {
    int slot = (int) ((id * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(ids.length - 1L));
    while (ids[slot] != id && ids[slot] != Cells.NONE) {
      slot = (slot + 1) & (ids.length - 1);
    }
    return slot;
  }

  private int unlisted(byte @Nullable [] key, long id, byte @Nullable [] value, int partitions) {
    if (key == null) {
      return hashOf(value) % partitions;
    }
    long hashed = hashedAs(id);
    byte[] spelled = hashed == id ? key : header.space().respell(key, hashed);
    return header.fallback().partition(spelled, hashed, partitions);
  }

  private static int hashOf(byte @Nullable [] bytes) {
    return KnownPartitioner.murmur2(bytes == null ? NOTHING : bytes);
  }
}
