package io.hexskew.routing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.hexskew.key.KeySpace;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;

/** Writes a routing table as JSON, with a version that is a hash of its content. */
final class TableWriter {
  /** Starts a version that is a hash of the content. */
  static final String HASHED = "sha256-";

  private TableWriter() {}

  /** An entry on each line, so that two versions diff well. */
  static String json(RoutingTable.Header header, SortedMap<Long, int[]> entries, String version) {
    StringJoiner fields = new StringJoiner(",\n  ", "{\n  ", "\n}\n");
    fields.add("\"schema\": " + header.schema());
    fields.add("\"version\": " + quoted(version));
    KeySpace space = header.space();
    if (space.grid() != Grid.H3) {
      fields.add("\"grid\": " + quoted(space.grid().label()));
    }
    if (space.field() != null) {
      fields.add("\"key_field\": " + quoted(space.field()));
    }
    if (header.resolution() < space.grid().maxResolution()) {
      fields.add("\"resolution\": " + header.resolution());
    }
    if (header.keyResolution() != header.resolution()) {
      fields.add("\"key_resolution\": " + header.keyResolution());
    }
    fields.add("\"partitions\": " + header.partitions());
    fields.add("\"fallback\": " + quoted(header.fallback().label()));
    fields.add("\"key_form\": " + quoted(header.keyForm()));
    SortedMap<Long, int[]> keys = entries.headMap(Cells.NONE);
    if (!keys.isEmpty()) {
      fields.add("\"keys\": " + object(keys));
    }
    if (keys.size() < entries.size() || keys.isEmpty()) {
      fields.add("\"cells\": " + object(entries.tailMap(Cells.NONE)));
    }
    return fields.toString();
  }

  /** A cell as its grid spells it, or a key's fingerprint. */
  static String name(long id) {
    return OpaqueKey.isId(id) ? OpaqueKey.fingerprint(id) : Cells.text(id);
  }

  /** Covers what the table says and not how it is laid out, so reformatting does no harm. */
  static String hash(RoutingTable.Header header, SortedMap<Long, int[]> entries) {
    StringJoiner content = new StringJoiner("\n");
    content.add(header.resolution() + " " + header.partitions());
    content.add(header.fallback().label() + " " + header.keyForm());
    if (header.schema() > 1) {
      content.add(header.schema() + " " + header.keyResolution());
      content.add(
          header.space().grid().label() + " " + Objects.toString(header.space().field(), ""));
    }
    entries.forEach((id, list) -> content.add(name(id) + " " + Arrays.toString(list)));
    try {
      byte[] sum = MessageDigest.getInstance("SHA-256").digest(content.toString().getBytes(UTF_8));
      return HASHED + String.format("%016x", ByteBuffer.wrap(sum).getLong());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }

  private static String object(SortedMap<Long, int[]> entries) {
    StringJoiner object = new StringJoiner(",\n    ", "{\n    ", "\n  }").setEmptyValue("{}");
    entries.forEach((id, list) -> object.add(quoted(name(id)) + ": " + Arrays.toString(list)));
    return object.toString();
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
