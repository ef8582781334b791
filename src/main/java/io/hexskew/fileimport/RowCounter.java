package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.count.KeyTrials;
import io.hexskew.count.ValueFacts;
import io.hexskew.key.KeySpace;
import io.hexskew.key.Location;
import io.hexskew.key.ValueSample;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Turns each row into the record that a producer would send, and counts it. */
final class RowCounter {
  private final DecodingConfig config;
  private final KeySpace keys;
  private final KeyDecoder keyDecoder;
  private final RowCounts counts;
  private final RowPlacement placement;
  private final RowIssues issues;
  private final int finerSample;
  private final @Nullable KeyTrials trials;

  RowCounter(
      DecodingConfig config,
      RowCounts counts,
      RowPlacement placement,
      RowIssues issues,
      int finerSample) {
    this.config = config;
    this.counts = counts;
    this.placement = placement;
    this.issues = issues;
    this.finerSample = finerSample;
    keys = placement.keys();
    keyDecoder = new KeyDecoder(config, new SchemaCache(Clock.systemUTC()));
    trials = config.tryKeys().isEmpty() ? null : placement.trials(config.tryKeys());
  }

  void count(RowFile file, Row row, long window) {
    FileColumns columns = file.columns();
    Integer resolution = config.fields().resolution();
    Location location = columns.location(row, keys.grid());
    long place = location.counted(keys.grid(), resolution);
    if (place != Cells.NONE && resolution != null && Cells.resolution(place) < resolution) {
      issues.add(RowIssue.COARSE, file.name(), row, columns.place(row));
    }
    boolean keyedByPlace = columns.key() == null && place != Cells.NONE;
    if (columns.key() == null && !keyedByPlace && !placement.isRecorded()) {
      issues.add(RowIssue.NO_PLACE, file.name(), row, columns.place(row));
      return;
    }
    byte[] key = (keyedByPlace ? Cells.text(place) : row.get(columns.key())).getBytes(UTF_8);
    long cell = keyedByPlace ? place : keys.cellOf(ByteBuffer.wrap(key));

    DumpColumns dump = columns.dump();
    String payload = dump == null ? "" : row.get(dump.value());
    byte[] value = (payload.isEmpty() ? row.text() : payload).getBytes(UTF_8);
    int partition;
    if (dump != null && placement.isRecorded()) {
      String recorded = ValueSample.whole(row.get(dump.partition()));
      if (!DumpColumns.PARTITION.matcher(recorded).matches()) {
        issues.add(RowIssue.NO_PARTITION, file.name(), row, recorded);
        return;
      }
      partition = placement.keep(key, cell, Integer.parseInt(recorded));
    } else {
      partition = placement.simulate(key, cell, location, value);
    }

    if (cell == Cells.NONE && place == Cells.NONE && columns.locates()) {
      issues.add(RowIssue.UNLOCATED, file.name(), row, columns.place(row));
    }

    // By the text, so that the order of the rows does not change the sample.
    int weight = finerSample == 1 ? 1 : ValueFacts.weight(row.text().hashCode(), finerSample);
    KeyTrials.Outcome tried =
        trials == null
            ? null
            : trials.place(key, columns.tried().stream().map(row::get).toArray(String[]::new));
    counts.add(
        window,
        partition,
        cell,
        cell == Cells.NONE && key.length > 0 ? keyDecoder.key(key) : null,
        ValueFacts.of(cell, cell == Cells.NONE ? place : Cells.NONE, location, weight, tried),
        key.length + value.length);
  }
}
