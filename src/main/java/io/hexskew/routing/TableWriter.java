package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.hexskew.key.grid.Cells;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.StringJoiner;

/** Spells a routing table, and the version that proves its content. */
final class TableWriter {
  /** Starts a version that is a hash of the content. */
  static final String HASHED = "sha256-";

  private TableWriter() {}

  /** An entry on each line, so that two versions diff well. */
  static String json(RoutingTable.Header header, SortedMap<Long, int[]> entries, String version) {
    StringJoiner fields = new StringJoiner(",\n  ", "{\n  ", "\n}\n");
    fields.add("\"schema\": " + header.schema());
    fields.add("\"version\": " + quoted(version));
    fields.add("\"resolution\": " + header.resolution());
    if (header.schema() > 1) {
      fields.add("\"key_resolution\": " + header.keyResolution());
    }
    fields.add("\"partitions\": " + header.partitions());
    fields.add("\"fallback\": " + quoted(header.fallback().label()));
    fields.add("\"key_form\": " + quoted(header.keyForm()));
    StringJoiner listed = new StringJoiner(",\n    ", "{\n    ", "\n  }").setEmptyValue("{}");
    entries.forEach((id, list) -> listed.add(quoted(Cells.hex(id)) + ": " + Arrays.toString(list)));
    return fields.add("\"cells\": " + listed).toString();
  }

  /** Covers what the table says and not how it is laid out, so reformatting does no harm. */
  static String hash(RoutingTable.Header header, SortedMap<Long, int[]> entries) {
    StringJoiner content = new StringJoiner("\n");
    content.add(header.resolution() + " " + header.partitions());
    content.add(header.fallback().label() + " " + header.keyForm());
    if (header.schema() > 1) {
      content.add(header.schema() + " " + header.keyResolution());
    }
    entries.forEach((id, list) -> content.add(Cells.hex(id) + " " + Arrays.toString(list)));
    try {
      byte[] sum = MessageDigest.getInstance("SHA-256").digest(content.toString().getBytes(UTF_8));
      return HASHED + HexFormat.of().formatHex(sum, 0, Long.BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
