package io.hexskew.flink.source;

import io.hexskew.count.PartialCounts;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import org.apache.flink.api.connector.source.SourceOutput;
import org.jspecify.annotations.Nullable;

/**
 * What a source emits: partial counts, or a notice in JSON. Exactly one of the two is set.
 *
 * <p>Watermarks carry the rest of the contract. After watermark w, a source emits nothing about a
 * window that ends at or before w + 1, and a bounded source's last one is its range's end less 1.
 */
public record Reading(@Nullable PartialCounts counts, @Nullable String notice) {
  public static Reading of(Notice notice) {
    return new Reading(null, Json.write(notice));
  }

  public static Reading of(PartialCounts counts) {
    return new Reading(counts, null);
  }

  /** Emits this, stamped with its window. */
  public void emit(SourceOutput<Reading> output) {
    if (counts == null) {
      output.collect(this);
    } else {
      output.collect(this, counts.window());
    }
  }
}
