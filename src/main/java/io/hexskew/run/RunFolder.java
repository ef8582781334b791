package io.hexskew.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.CellCounts;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A finished run on the local disk. */
public final class RunFolder {
  private final Path folder;
  private final Manifest manifest;
  private final Map<String, RunEnd> ends = new HashMap<>();

  private RunFolder(Path folder, Manifest manifest) {
    this.folder = folder;
    this.manifest = manifest;
  }

  /** Opens a run, refusing one that is unfinished or was written by a newer release. */
  public static RunFolder open(Path folder) {
    Path file = folder.resolve(RunLayout.MANIFEST);
    if (!Files.isRegularFile(file)) {
      throw new InputException(
          folder
              + " is not a run folder: it has no "
              + RunLayout.MANIFEST
              + ". Make one with backfill --out.");
    }
    RunFolder run = new RunFolder(folder, readManifest(file));
    run.forEach(RunLayout.DONE, RunEnd.class, end -> true, end -> run.ends.put(end.topic(), end));
    for (Scope scope : run.manifest.topics()) {
      if (!run.ends.containsKey(scope.topic())) {
        throw new InputException(
            "The run in "
                + folder
                + " is unfinished: its backfill of "
                + scope.topic()
                + " is still running or was stopped.");
      }
    }
    return run;
  }

  public Path path() {
    return folder;
  }

  public Manifest manifest() {
    return manifest;
  }

  /** The topic's windows, oldest first. A long gap in history has none. */
  public List<Window> windows(String topic) {
    List<Window> windows = new ArrayList<>();
    forEachWindow(topic, windows::add);
    windows.sort(Comparator.comparing(Window::start));
    return windows;
  }

  public Overview overview(String topic) {
    return Overview.of(action -> forEachWindow(topic, action));
  }

  /** Streams the topic's windows, in no order. */
  public void forEachWindow(String topic, Consumer<Window> action) {
    long found = forEach(RunLayout.WINDOWS, Window.class, w -> w.topic().equals(topic), action);
    requireWhole(RunLayout.WINDOWS, found, requireNonNull(ends.get(topic)).windows());
  }

  /** The topic's alerts, in the order in which they were raised. */
  public List<Alert> alerts(String topic) {
    List<Alert> alerts = new ArrayList<>();
    long found = forEach(RunLayout.ALERTS, Alert.class, a -> a.topic().equals(topic), alerts::add);
    requireWhole(RunLayout.ALERTS, found, requireNonNull(ends.get(topic)).alerts());
    alerts.sort(Comparator.comparing(Alert::at).thenComparing(Alert::status));
    return alerts;
  }

  /** Streams the topic's cell counts, in no order. There are none where no records were read. */
  public void forEachCells(String topic, Consumer<CellCounts> action) {
    forEach(RunLayout.CELLS, CellCounts.class, line -> line.topic().equals(topic), action);
  }

  /** Each cell's events over the whole run, on all partitions together. */
  public Long2LongMap cellTotals(String topic) {
    Long2LongOpenHashMap totals = new Long2LongOpenHashMap();
    forEachCells(
        topic,
        line -> {
          for (int i = 0; i < line.events().length; i++) {
            totals.addTo(Cells.ofHex(line.cells().get(i)), line.events()[i]);
          }
        });
    return totals;
  }

  private static Manifest readManifest(Path file) {
    try {
      JsonNode tree = Json.MAPPER.readTree(file.toFile());
      int schema = tree.path("schema").asInt();
      if (schema != Json.SCHEMA) {
        throw new InputException(
            file
                + " has schema "
                + schema
                + ", and this release of hexskew reads schema "
                + Json.SCHEMA
                + ".");
      }
      return Json.MAPPER.treeToValue(tree, Manifest.class);
    } catch (JsonProcessingException e) {
      throw damaged(file, e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void requireWhole(String part, long found, long written) {
    if (found != written) {
      throw new InputException(
          "The run in "
              + folder
              + " is damaged: "
              + part
              + "/ holds "
              + Words.count(found, "line")
              + " where the job wrote "
              + Words.number(written)
              + ".");
    }
  }

  /** Returns how many lines were wanted. */
  private <T> long forEach(String part, Class<T> type, Predicate<T> wanted, Consumer<T> action) {
    if (!Files.isDirectory(folder.resolve(part))) {
      return 0;
    }
    long found = 0;
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(folder.resolve(part), "[!.]*" + RunLayout.PART_SUFFIX)) {
      for (Path file : files) {
        try (MappingIterator<T> lines = Json.MAPPER.readerFor(type).readValues(file.toFile())) {
          while (lines.hasNextValue()) {
            T line = lines.nextValue();
            if (wanted.test(line)) {
              action.accept(line);
              found++;
            }
          }
        } catch (JsonProcessingException e) {
          throw damaged(file, e);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  private static InputException damaged(Path file, JsonProcessingException cause) {
    String where = cause.getLocation() == null ? "" : " at line " + cause.getLocation().getLineNr();
    return new InputException(file + " is damaged" + where + ". Run the backfill again.");
  }
}
