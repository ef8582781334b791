package io.hexskew.fileimport;

import io.hexskew.key.CellFields;
import io.hexskew.key.DateOrder;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.model.Tumbling;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to read from files, and how they would have been produced.
 *
 * @param topic the name to give them; null to take it from the files
 * @param zone that of times which name none
 * @param dateOrder null to let the dates prove it
 * @param from null for no lower bound; likewise {@code to}
 */
public record FileRequest(
    List<Path> files,
    @Nullable String topic,
    DecodingConfig decoding,
    @Nullable String timeField,
    ZoneId zone,
    @Nullable DateOrder dateOrder,
    SimulatedProducer producer,
    Tumbling windows,
    @Nullable Instant from,
    @Nullable Instant to) {
  CellFields fields() {
    return decoding.fields();
  }
}
