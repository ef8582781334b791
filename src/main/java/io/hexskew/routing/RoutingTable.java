package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.hexskew.key.Key;
import io.hexskew.key.grid.Cells;
import java.io.Serializable;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The content of a {@code routing.json}, and the rule that applies it. Immutable. */
public final class RoutingTable implements Serializable {
  /** Starts a version that is a hash of the content, and so can prove the content intact. */
  static final String HASHED = "sha256-";

  private static final long serialVersionUID = 1L;
  private static final byte[] NOTHING = {};

  private final Header header;
  private final long[] cells;
  private final int[][] lists;
  private final String version;

  /**
   * All of a table but its cells and version.
   *
   * @param resolution that of most keys. Like {@code keyForm} it informs, and routes nothing
   * @param fallback places every key that is not listed
   */
  public record Header(int resolution, int partitions, KnownPartitioner fallback, String keyForm)
      implements Serializable {}

  /** A table whose version is the hash of its content. */
  public RoutingTable(Header header, SortedMap<Long, int[]> listed) {
    this(header, listed, null);
  }

  RoutingTable(Header header, SortedMap<Long, int[]> listed, @Nullable String version) {
    this.header = header;
    this.cells = listed.keySet().stream().mapToLong(Long::longValue).toArray();
    this.lists = listed.values().stream().map(int[]::clone).toArray(int[][]::new);
    this.version = version != null ? version : hash(header, cells, lists);
  }

  /** Reads a table, refusing one that is damaged with an {@link InputException}. */
  public static RoutingTable load(Path file) {
    return TableReader.read(file);
  }

  /** Where a record goes on a topic that has the table's partition count. */
  public int partition(byte @Nullable [] key, byte @Nullable [] value) {
    Key parsed = Key.parse(key);
    int at = parsed == null ? -1 : Arrays.binarySearch(cells, parsed.cell());
    if (parsed == null || at < 0) {
      return unlisted(key, parsed, value, header.partitions());
    }
    int[] list = lists[at];
    if (list.length == 1) {
      return list[0];
    }
    byte[] suffix = parsed.suffix();
    return list[hashOf(suffix != null ? suffix : value) % list.length];
  }

  /** Where a record goes on a topic to which the listed cells do not apply. */
  int fallback(byte @Nullable [] key, byte @Nullable [] value, int partitions) {
    return unlisted(key, Key.parse(key), value, partitions);
  }

  public int partitions() {
    return header.partitions();
  }

  public int resolution() {
    return header.resolution();
  }

  public String version() {
    return version;
  }

  /** The number of listed cells. */
  public int size() {
    return cells.length;
  }

  /** The table as {@code routing.json}, a cell on each line so that two versions diff well. */
  public String toJson() {
    StringJoiner listed = new StringJoiner(",\n", "{\n", "\n  }").setEmptyValue("{}");
    for (int i = 0; i < cells.length; i++) {
      listed.add("    \"" + Cells.hex(cells[i]) + "\": " + Arrays.toString(lists[i]));
    }
    return String.join(
        "\n",
        "{",
        "  \"schema\": " + TableReader.SCHEMA + ",",
        "  \"version\": " + quoted(version) + ",",
        "  \"resolution\": " + header.resolution() + ",",
        "  \"partitions\": " + header.partitions() + ",",
        "  \"fallback\": " + quoted(header.fallback().label()) + ",",
        "  \"key_form\": " + quoted(header.keyForm()) + ",",
        "  \"cells\": " + listed,
        "}\n");
  }

  private int unlisted(
      byte @Nullable [] key, @Nullable Key parsed, byte @Nullable [] value, int partitions) {
    if (key == null) {
      return hashOf(value) % partitions;
    }
    return header
        .fallback()
        .partition(key, parsed == null ? Cells.NONE : parsed.cell(), partitions);
  }

  private static int hashOf(byte @Nullable [] bytes) {
    return KnownPartitioner.murmur2(bytes == null ? NOTHING : bytes);
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  /** Covers what the table says and not how it is laid out, so reformatting does no harm. */
  private static String hash(Header header, long[] cells, int[][] lists) {
    StringJoiner content = new StringJoiner("\n");
    content.add(header.resolution() + " " + header.partitions());
    content.add(header.fallback().label() + " " + header.keyForm());
    for (int i = 0; i < cells.length; i++) {
      content.add(Cells.hex(cells[i]) + " " + Arrays.toString(lists[i]));
    }
    try {
      byte[] sum = MessageDigest.getInstance("SHA-256").digest(content.toString().getBytes(UTF_8));
      return HASHED + HexFormat.of().formatHex(sum, 0, Long.BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }
}
