package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.count.KeyTrials;
import io.hexskew.count.ValueFacts;
import io.hexskew.key.KeySpace;
import io.hexskew.key.Spot;
import io.hexskew.key.ValueSample;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Makes of each row the record that it stands for, and counts that. */
final class RowCounter {
  private final DecodingConfig config;
  private final KeySpace keys;
  private final KeyDecoder keyDecoder;
  private final RowCounts counts;
  private final RowPlacement placement;
  private final Remarks remarks;
  private final int finerSample;
  private final @Nullable KeyTrials trials;

  RowCounter(
      DecodingConfig config,
      RowCounts counts,
      RowPlacement placement,
      Remarks remarks,
      int finerSample) {
    this.config = config;
    this.counts = counts;
    this.placement = placement;
    this.remarks = remarks;
    this.finerSample = finerSample;
    keys = placement.keys();
    keyDecoder = new KeyDecoder(config, new SchemaCache(Clock.systemUTC()));
    trials = config.tryKeys().isEmpty() ? null : placement.trials(config.tryKeys());
  }

  void count(RowFile file, Row row, long window) {
    FileColumns columns = file.columns();
    Integer resolution = config.fields().resolution();
    Spot spot = columns.spot(row, keys.grid());
    long place = spot.counted(keys.grid(), resolution);
    if (place != Cells.NONE && resolution != null && Cells.resolution(place) < resolution) {
      remarks.add(Remark.COARSE, file.name(), row, columns.place(row));
    }
    boolean keyedByPlace = columns.key() == null && place != Cells.NONE;
    if (columns.key() == null && !keyedByPlace && !placement.isRecorded()) {
      remarks.add(Remark.NO_PLACE, file.name(), row, columns.place(row));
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
        remarks.add(Remark.NO_PARTITION, file.name(), row, recorded);
        return;
      }
      partition = placement.keep(key, cell, Integer.parseInt(recorded));
    } else {
      partition = placement.simulate(key, cell, spot, value);
    }

    if (cell == Cells.NONE && place == Cells.NONE && columns.locates()) {
      remarks.add(Remark.UNLOCATED, file.name(), row, columns.place(row));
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
        ValueFacts.of(cell, cell == Cells.NONE ? place : Cells.NONE, spot, weight, tried),
        key.length + value.length);
  }
}
