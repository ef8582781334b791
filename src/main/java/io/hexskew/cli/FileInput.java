package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.FileOptions;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.Option;
import io.hexskew.cli.options.Settings;
import io.hexskew.fileimport.CountedFiles;
import io.hexskew.fileimport.FileRequest;
import io.hexskew.fileimport.SimulatedProducer;
import io.hexskew.key.CellFields;
import io.hexskew.key.DateOrder;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.launch.OutFolder;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.RoutingTable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Locale;
import org.apache.flink.core.fs.FileSystem.WriteMode;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** The input of {@code backfill --file}. */
final class FileInput {
  /** Hidden, so that nothing takes it for a result. */
  private static final String STAGED = ".counts";

  private FileInput() {}

  /**
   * Reads the files and stages them in {@code out}, which a mistake in them leaves untouched.
   *
   * @param resuming the scope of the run that a savepoint continues, which has staged them already
   */
  static Scope stage(Settings settings, OutFolder out, @Nullable Scope resuming, PrintWriter err)
      throws IOException {
    Path staged = staged(out);
    if (resuming != null) {
      if (!staged.getFileSystem().exists(staged)) {
        throw new InputException(
            "The run in "
                + out.path()
                + " has no files left to read: it is finished, or it read a topic.");
      }
      return resuming;
    }
    try (CountedFiles files =
        CountedFiles.read(request(settings, err), name -> err.println("Reading " + name))) {
      try (OutputStream counts = staged.getFileSystem().create(staged, WriteMode.NO_OVERWRITE)) {
        files.writeTo(counts);
      } catch (IOException e) {
        cleanUp(out);
        throw new InputException(
            "Cannot write into --out " + out.path() + ": " + e.getMessage() + ".");
      }
      return files.scope();
    }
  }

  /** The name that the files' rows have in the results, and for overrides. */
  static String topic(Settings settings) {
    if (settings.all(KafkaOptions.TOPIC).size() > 1) {
      throw new InputException("Files make one topic, so give --topic once or not at all.");
    }
    String named = settings.find(KafkaOptions.TOPIC);
    return named == null ? CountedFiles.name(settings.all(FileOptions.FILE)) : named;
  }

  /** Called once the run has finished. */
  static void cleanUp(OutFolder out) throws IOException {
    out.path().getFileSystem().delete(staged(out), false);
  }

  static Path staged(OutFolder out) {
    return new Path(out.path(), STAGED);
  }

  private static FileRequest request(Settings settings, PrintWriter err) {
    RoutingTable table = settings.routing();
    DecodingConfig decoding = settings.decoding();
    if (table != null && decoding.keys().field() == null) {
      decoding = decoding.with(atResolutionOf(table, decoding.fields()));
      err.println(
          "The routing table places the rows at resolution "
              + table.resolution()
              + " on "
              + Words.count(table.partitions(), "partition")
              + ".");
    }
    String order = settings.find(FileOptions.DATE_ORDER);
    return new FileRequest(
        settings.all(FileOptions.FILE),
        settings.find(KafkaOptions.TOPIC),
        decoding,
        settings.find(FileOptions.TIME_FIELD),
        settings.get(FileOptions.TIME_ZONE),
        order == null ? null : DateOrder.valueOf(order.toUpperCase(Locale.ROOT)),
        new SimulatedProducer(
            table == null
                ? given(settings, FileOptions.PARTITIONS)
                : Integer.valueOf(table.partitions()),
            given(settings, FileOptions.PARTITIONER),
            table),
        settings.windows(),
        settings.find(CountOptions.FROM),
        settings.find(CountOptions.TO));
  }

  private static <T> @Nullable T given(Settings settings, Option<T> option) {
    return settings.has(option) ? settings.get(option) : null;
  }

  /**
   * A shadow run is the same command with {@code --routing} added, so the table wins over the flags
   * that describe the old producer. At any other resolution none of its cells would match.
   */
  private static CellFields atResolutionOf(RoutingTable table, CellFields given) {
    return new CellFields(given.cell(), given.lat(), given.lng(), table.resolution());
  }
}
