package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.ValueSample;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.model.Json;
import io.hexskew.model.Placing;
import io.hexskew.placement.PlacementSearch;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Finds the column that would split a file's hot key, from the file's first rows. */
final class FileSplit {
  private FileSplit() {}

  /**
   * Call it once all rows are placed. Rows are always counted by their key, whatever placed them.
   */
  static Placing find(RowFile file, RowPlacement placement, DecodingConfig config) {
    String key = file.columns().key();
    if (key == null) {
      return Placing.UNKNOWN;
    }
    ValueSample sample = file.sample();
    DumpColumns dump = placement.isRecorded() ? file.columns().dump() : null;
    Map<String, List<String>> columns = new LinkedHashMap<>();
    sample.names().forEach(name -> columns.put(name, sample.column(name)));
    List<String> keys = sample.column(key);
    List<String> recorded = sample.column(dump == null ? key : dump.partition());

    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      int row = i;
      byte[] bytes = keys.get(row).getBytes(UTF_8);
      String partition =
          dump == null
              ? String.valueOf(placement.hashed(bytes))
              : ValueSample.whole(recorded.get(row));
      if (DumpColumns.PARTITION.matcher(partition).matches()) {
        Map<String, String> fields = new LinkedHashMap<>();
        columns.forEach((name, values) -> fields.put(name, values.get(row)));
        byte[] value = Json.write(fields).getBytes(UTF_8);
        records.add(new ConsumerRecord<>("", Integer.parseInt(partition), row, bytes, value));
      }
    }
    Placing found =
        new PlacementSearch(config, new SchemaCache(Clock.systemUTC()))
            .find(records, placement.loads())
            .placing();
    return found.kind() == Placing.Kind.KEY
        ? Placing.UNKNOWN.withSplit(found.splitBy(), found.hotPartition())
        : Placing.UNKNOWN;
  }
}
