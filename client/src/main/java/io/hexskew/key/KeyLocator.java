package io.hexskew.key;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds where in a key its cell stands. It needs no schema, so that a producer can do it too. */
final class KeyLocator {
  /** A zero byte and a schema id. */
  private static final int REGISTRY_HEADER = 5;

  /** An H3 cell's length in hex, in decimal and as a varint. */
  private static final int HEX = 15;

  private static final int DECIMAL = 18;
  private static final int VARINT = 9;

  /** A finer cell has so few fixed bits that random bytes spell one now and then. */
  private static final int FINEST_NUMBER = 12;

  private final Grid grid;
  private final @Nullable String field;
  private final ByteBuffer key;
  private final int end;

  /** A cell in bytes [from, to), within the text [textFrom, textTo). */
  static final class Place {
    final long cell;
    final KeyEncoding encoding;
    final int from;
    final int to;
    final int textFrom;
    final int textTo;

    /** The form of a key with a structure around that text. */
    final @Nullable String wrapper;

    /** What the byte before the text counts for each byte of it; 0 if it does not. */
    final int lengthUnit;

    Place(
        long cell,
        KeyEncoding encoding,
        int from,
        int to,
        int textFrom,
        int textTo,
        @Nullable String wrapper,
        int lengthUnit) {
      this.cell = cell;
      this.encoding = encoding;
      this.from = from;
      this.to = to;
      this.textFrom = textFrom;
      this.textTo = textTo;
      this.wrapper = wrapper;
      this.lengthUnit = lengthUnit;
    }

    Place in(String form, int unit) {
      return new Place(cell, encoding, from, to, textFrom, textTo, form, unit);
    }
  }

  KeyLocator(KeySpace space, ByteBuffer key) {
    this.grid = space.grid();
    this.field = space.field();
    this.key = key;
    this.end = key.limit();
  }

  static List<String> fields(ByteBuffer key) {
    int body = key.limit() > REGISTRY_HEADER && key.get(0) == 0 ? REGISTRY_HEADER : 0;
    if (key.hasRemaining() && KeyStructure.formAt(key, body) != null) {
      return KeyStructure.paths(key, body);
    }
    int cells = new KeyLocator(KeySpace.H3, key).h3Fields(body).size();
    return IntStream.rangeClosed(1, cells).mapToObj(String::valueOf).collect(Collectors.toList());
  }

  @Nullable Place locate() {
    int from = key.position();
    if (end - from == Long.BYTES) {
      Place number = grid == Grid.H3 || !isText(from) ? eightBytes(from) : null;
      if (number != null || grid == Grid.H3) {
        return number;
      }
    }
    if (from == end || (grid == Grid.H3 && end - from < VARINT)) {
      return null;
    }
    if (end - from > REGISTRY_HEADER && key.get(from) == 0) {
      int body = from + REGISTRY_HEADER;
      Place binary = inBinary(body);
      boolean json = key.get(body) == '{' || key.get(body) == '"';
      return binary == null && json ? wrapped(inText(body), "json-schema", 0) : binary;
    }
    if ((key.get(from) & 0xFF) < ' ') {
      return inBinary(from);
    }
    // Avro whose schema id is in a header may start with any byte.
    Place place = inText(from);
    return place != null ? place : isText(from) ? lastField(from, 0) : inBinary(from);
  }

  private @Nullable Place eightBytes(int from) {
    Place big = at(KeyEncoding.LONG_BE, from, end, from, end);
    return big != null ? big : at(KeyEncoding.LONG_LE, from, end, from, end);
  }

  private @Nullable Place inText(int from) {
    if (grid == Grid.H3 && end - from < HEX) {
      return null;
    }
    String form = KeyStructure.formAt(key, from);
    if (form == null) {
      int quotes = end - from > 2 && key.get(from) == '"' && key.get(end - 1) == '"' ? 1 : 0;
      return inParts(from + quotes, end - quotes);
    }
    List<Place> found = new ArrayList<>(1);
    KeyStructure.scan(key, from, field, (path, start, stop) -> add(found, inParts(start, stop)));
    return wrapped(only(found), form, 0);
  }

  /**
   * The longest of the parts between separators that is a cell, and of equals the first: on some
   * grids a salt is a cell too.
   */
  private @Nullable Place inParts(int from, int to) {
    Place best = null;
    for (int part = from; part <= to && (best == null || grid != Grid.H3); ) {
      int at = separatorFrom(part, to);
      if (best == null || at - part > best.to - best.from) {
        Place place = at(KeyEncoding.TEXT, part, at, from, to);
        place = place != null ? place : at(KeyEncoding.DECIMAL, part, at, from, to);
        best = place != null ? place : best;
      }
      part = at + 1;
    }
    return best;
  }

  /** Avro or Protobuf: one string or number after at most three bytes of tags, or a record. */
  private @Nullable Place inBinary(int body) {
    Place whole = lastField(body, 0);
    if (whole != null) {
      return whole;
    }
    List<Place> found = grid == Grid.H3 ? h3Fields(body) : List.of();
    if (found.size() > 1) {
      // Without the schema there are no names, so the field is chosen by its rank among the cells.
      int rank = field != null && field.length() == 1 ? field.charAt(0) - '0' : 0;
      boolean chosen = rank >= 1 && rank <= found.size();
      return wrapped(chosen ? found.get(rank - 1) : only(found), "record", 0);
    }
    for (int at = body + 1; at < Math.min(end, body + 4); at++) {
      Place place = lastField(at, at - body);
      if (place != null) {
        return place;
      }
    }
    return wrapped(only(found), "record", 0);
  }

  /** A field that starts here and ends the key. */
  private @Nullable Place lastField(int at, int tags) {
    int before = tags == 0 ? 0 : key.get(at - 1);
    // Before Avro's value stands at most the branch of a union, 0 or 1, doubled.
    boolean isAvro = tags == 0 || (tags == 1 && (before == 0 || before == 2));
    Place number = null;
    if (isAvro) {
      number =
          wrapped(
              at(KeyEncoding.ZIGZAG, at, end, at, end),
              tags == 0 ? "avro-long" : "avro-optional-long",
              0);
    } else if (before >= 1 << 3 && (before & 7) <= 1) {
      KeyEncoding encoding = (before & 7) == 0 ? KeyEncoding.VARINT : KeyEncoding.LONG_LE;
      number = wrapped(at(encoding, at, end, at, end), "protobuf", 0);
    }
    if (number != null) {
      return number;
    }
    // A string's length comes first, seven bits a byte; Avro doubles it.
    boolean twoBytes = key.get(at) < 0 && at + 1 < end;
    int length = twoBytes ? (key.get(at) & 0x7F) | key.get(at + 1) << 7 : key.get(at);
    int text = at + (twoBytes ? 2 : 1);
    int unit = isAvro ? 2 : 1;
    String form = !isAvro ? "protobuf" : tags == 0 ? "avro-string" : "avro-optional-string";
    return length == unit * (end - text) && (isAvro || (before & 7) == 2)
        ? wrapped(inParts(text, end), form, twoBytes ? 0 : unit)
        : null;
  }

  /** An H3 cell is too unlikely to turn up by chance, so it is found among any other fields. */
  private List<Place> h3Fields(int body) {
    List<Place> found = new ArrayList<>(0);
    for (int at = body; at < end; at++) {
      int next = key.get(at);
      if (next == HEX || next == 2 * HEX) {
        add(found, within(body, KeyEncoding.TEXT, at + 1, HEX));
      } else if (next == DECIMAL || next == 2 * DECIMAL) {
        add(found, within(body, KeyEncoding.DECIMAL, at + 1, DECIMAL));
      } else if (next == 0x08) {
        // The top byte of a cell, which ends it in these encodings.
        add(found, within(body, KeyEncoding.VARINT, at + 1 - VARINT, VARINT));
        add(found, within(body, KeyEncoding.LONG_LE, at + 1 - Long.BYTES, Long.BYTES));
      } else if (next >> 1 == 0x08) {
        add(found, within(body, KeyEncoding.ZIGZAG, at + 1 - VARINT, VARINT));
      }
    }
    return found;
  }

  private @Nullable Place within(int body, KeyEncoding encoding, int from, int length) {
    int to = from + length;
    Place place = from < body || to > end ? null : at(encoding, from, to, from, to);
    boolean text = encoding == KeyEncoding.TEXT || encoding == KeyEncoding.DECIMAL;
    return place == null || text || Cells.resolution(place.cell) <= FINEST_NUMBER ? place : null;
  }

  private @Nullable Place at(KeyEncoding encoding, int from, int to, int textFrom, int textTo) {
    long cell = encoding.read(grid, key, from, to);
    return cell == Cells.NONE
        ? null
        : new Place(cell, encoding, from, to, textFrom, textTo, null, 0);
  }

  /** Whether the rest of the key is printable ASCII. */
  private boolean isText(int from) {
    int at = from;
    while (at + Long.BYTES <= end && KeyEncoding.isPrintable(key.getLong(at))) {
      at += Long.BYTES;
    }
    while (at < end && key.get(at) >= ' ') {
      at++;
    }
    return at == end;
  }

  /** A key with several cells was placed by none of them. */
  private static @Nullable Place only(List<Place> found) {
    for (Place other : found) {
      if (other.cell != found.get(0).cell) {
        return null;
      }
    }
    return found.isEmpty() ? null : found.get(0);
  }

  private static void add(List<Place> found, @Nullable Place place) {
    if (place != null) {
      found.add(place);
    }
  }

  private static @Nullable Place wrapped(@Nullable Place place, String form, int lengthUnit) {
    return place == null ? null : place.in(form, lengthUnit);
  }

  /** Every key that is no cell is searched to its end, so this steps eight bytes at a time. */
  private int separatorFrom(int from, int to) {
    int at = from;
    while (at + Long.BYTES <= to && !holdsSeparator(key.getLong(at))) {
      at += Long.BYTES;
    }
    while (at < to && !isSeparator(key.get(at))) {
      at++;
    }
    return at;
  }

  private static boolean holdsSeparator(long bytes) {
    return KeyEncoding.holds(bytes, '#')
        || KeyEncoding.holds(bytes, ':')
        || KeyEncoding.holds(bytes, '|');
  }

  private static boolean isSeparator(byte b) {
    return b == '#' || b == ':' || b == '|';
  }
}
