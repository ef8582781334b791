package io.hexskew.preflight;

import io.hexskew.key.Location;
import io.hexskew.key.Shown;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.format.ValueReader;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Tries the named fields on sampled values. A value without them counts under its key all the same,
 * so nothing else would show a misspelt path.
 *
 * @param waitsForRegistry false where other topics would wait too
 * @param live a live job outlasts its registry's trouble, which a backfill is refused for
 */
record ValueCheck(DecodingConfig config, boolean waitsForRegistry, boolean live) {
  /** What the user must be told, if anything. */
  Optional<String> note(List<ConsumerRecord<byte[], byte[]>> sample) {
    if (!config.readsValues() || sample.isEmpty()) {
      return Optional.empty();
    }
    ValueReader reader = new ValueReader(config, new SchemaCache(Clock.systemUTC()));
    try {
      return lacking(reader, sample)
          .map(
              what ->
                  "None of the sampled values has %s. Check the options with hexskew inspect."
                          .formatted(what)
                      + (reader.problem() == null ? "" : " " + reader.problem()));
    } catch (SchemaCache.Pending notAwaited) {
      return Optional.empty();
    } catch (InputException | FailureException trouble) {
      if (!live) {
        throw trouble;
      }
      return Optional.of(trouble.getMessage() + " This topic is paused until that is fixed.");
    }
  }

  private Optional<String> lacking(
      ValueReader reader, List<ConsumerRecord<byte[], byte[]>> sample) {
    boolean located = config.fields().isEmpty();
    List<String> absent = new ArrayList<>(config.tryKeys());
    for (int i = 0; i < sample.size() && !(located && absent.isEmpty()); i++) {
      ConsumerRecord<byte[], byte[]> record = sample.get(i);
      ByteBuffer value = record.value() == null ? null : ByteBuffer.wrap(record.value());
      Supplier<Location> read = () -> reader.read(value, record.headers());
      Location location = waitsForRegistry ? SchemaCache.awaiting(read) : read.get();
      located |= location.counted(config.grid(), config.fields().resolution()) != Cells.NONE;
      String[] tried = reader.tryKeys();
      absent.removeIf(path -> !tried[config.tryKeys().indexOf(path)].isEmpty());
    }
    Stream<String> lacking =
        Stream.concat(
            located ? Stream.empty() : Stream.of("a cell or position in the named fields"),
            absent.stream().map(path -> "the field " + Shown.excerpt(path) + " for --try-key"));
    return lacking.reduce((some, more) -> some + ", or " + more);
  }
}
