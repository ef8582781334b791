package io.hexskew.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.hexskew.model.Alert;
import io.hexskew.model.CellCounts;
import io.hexskew.model.ClusterView;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.RecentWindows;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A finished run on the local disk. Whatever reads a part refuses it, by name, if it is damaged or
 * holds more or less than the job wrote.
 */
public final class RunFolder {
  private final Path folder;
  private final Manifest manifest;
  private final Map<String, RunEnd> ends;
  private final PartFiles<Window> windows;
  private final PartFiles<Alert> alerts;
  private final PartFiles<CellCounts> cells;

  /** By topic, once its windows have been read: the records that they say had a key. */
  private final Map<String, Keyed> keyed = new ConcurrentHashMap<>();

  private final boolean hasCells;
  private @Nullable ClusterView cluster;
  private @Nullable RecentWindows recent;
  private @Nullable Origin origin;

  private RunFolder(boolean hasCells, Path folder, Manifest manifest, Map<String, RunEnd> ends) {
    this.hasCells = hasCells;
    this.folder = folder;
    this.manifest = manifest;
    this.ends = ends;
    windows = new PartFiles<>(folder.resolve(RunLayout.WINDOWS), Window.class, RunFormat::isSound);
    alerts = new PartFiles<>(folder.resolve(RunLayout.ALERTS), Alert.class, RunFormat::isSound);
    cells = new PartFiles<>(folder.resolve(RunLayout.CELLS), CellCounts.class, RunFormat::isSound);
  }

  /** Opens a run, refusing one that is unfinished or was written by a newer release. */
  public static RunFolder open(Path folder) {
    return open(folder, true);
  }

  /** The same for a run that was told to write no {@code cells/}. */
  public static RunFolder openWithoutCells(Path folder) {
    return open(folder, false);
  }

  private static RunFolder open(Path folder, boolean hasCells) {
    if (!Files.isRegularFile(folder.resolve(RunLayout.MANIFEST))) {
      throw new InputException(
          "%s is not a run folder: it has no %s. Make one with backfill --out."
              .formatted(folder, RunLayout.MANIFEST));
    }
    RunStore store = new RunStore(new LocalFiles(folder));
    RunFolder run;
    try {
      run = new RunFolder(hasCells, folder, store.manifest(), store.ends());
    } catch (IOException e) {
      throw RunFormat.unreadable(folder);
    }
    for (String topic : run.topics()) {
      if (!run.ends.containsKey(topic)) {
        throw new InputException(
            "The run in %s is unfinished: its backfill of %s is still running or was stopped."
                .formatted(folder, topic));
      }
    }
    if (run.ends.size() > run.topics().size()) {
      throw run.damaged(RunLayout.MANIFEST + " lacks topics that " + RunLayout.DONE + "/ names");
    }
    return run;
  }

  public Path path() {
    return folder;
  }

  public Manifest manifest() {
    return manifest;
  }

  /** Null unless the run is a scan's. */
  public @Nullable ClusterView cluster() {
    if (cluster == null) {
      cluster = optional(RunLayout.CLUSTER, ClusterView.class);
    }
    return cluster;
  }

  public RecentWindows recent() {
    if (recent == null) {
      recent =
          requireNonNullElse(optional(RunLayout.RECENT, RecentWindows.class), RecentWindows.NONE);
    }
    return recent;
  }

  public Origin origin() {
    if (origin == null) {
      origin = requireNonNullElse(optional(RunLayout.ORIGIN, Origin.class), Origin.UNKNOWN);
    }
    return origin;
  }

  public List<String> topics() {
    return manifest.topics().stream().map(Scope::topic).toList();
  }

  /** The named topic, or the run's only one. */
  public Scope scope(@Nullable String topic) {
    List<Scope> matches =
        manifest.topics().stream()
            .filter(scope -> topic == null || scope.topic().equals(topic))
            .toList();
    if (matches.size() != 1) {
      throw new InputException(
          "The run in %s holds %s%s. Choose with --topic."
              .formatted(
                  folder, String.join(", ", topics()), topic == null ? "" : ", not " + topic));
    }
    return matches.get(0);
  }

  /** Why the topic could not be read, or not to the end of its range; null if it could. */
  public @Nullable String problem(String topic) {
    return end(topic).problem();
  }

  public long windowCount(String topic) {
    return end(topic).windows();
  }

  /** All of {@link #forEachWindow} at once, for a run that is known to be small. */
  public List<Window> windows(String topic) {
    List<Window> all = new ArrayList<>();
    forEachWindow(topic, all::add);
    return all;
  }

  /** Streams the topic's windows, oldest first. A long gap in history has none. */
  public void forEachWindow(String topic, Consumer<Window> action) {
    LongAdder records = new LongAdder();
    LongAdder unkeyed = new LongAdder();
    long found =
        windows.forEach(
            topic,
            action.andThen(
                window -> {
                  if (window.unkeyed() != null) {
                    records.add(window.events());
                    unkeyed.add(window.unkeyed());
                  }
                }));
    requireWhole(RunLayout.WINDOWS, "line", found, end(topic).windows());
    keyed.put(topic, new Keyed(records.sum() - unkeyed.sum(), records.sum()));
  }

  /** The topic's alerts, in the order in which they were raised. */
  public List<Alert> alerts(String topic) {
    List<Alert> all = new ArrayList<>();
    requireWhole(RunLayout.ALERTS, "line", alerts.forEach(topic, all::add), end(topic).alerts());
    all.sort(Comparator.comparing(Alert::at).thenComparing(Alert::status));
    return all;
  }

  /** Streams the topic's cell counts, in no order. There are none where no records were read. */
  public void forEachCells(String topic, Consumer<CellCounts> action) {
    if (!hasCells) {
      return;
    }
    if (!keyed.containsKey(topic)) {
      forEachWindow(topic, window -> {});
    }
    LongAdder records = new LongAdder();
    cells.forEach(topic, action.andThen(line -> records.add(line.keyedRecords())));
    // A topic that ends early may have cells of windows that were never published.
    if (problem(topic) == null) {
      Keyed written = requireNonNull(keyed.get(topic));
      long found = records.sum();
      requireWhole(
          RunLayout.CELLS, "record", found, Math.max(written.least, Math.min(found, written.most)));
    }
  }

  /** Bounds on a topic's records with a key: its windows count a broken key as none. */
  private record Keyed(long least, long most) {}

  private <T> @Nullable T optional(String name, Class<T> type) {
    Path file = folder.resolve(name);
    if (!Files.exists(file)) {
      return null;
    }
    try {
      T value = Json.MAPPER.readValue(file.toFile(), type);
      if (value == null) {
        throw damaged(name + " holds nothing");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw RunFormat.damaged(file.toString(), e);
    } catch (IOException e) {
      throw RunFormat.unreadable(file);
    }
  }

  private RunEnd end(String topic) {
    return requireNonNull(ends.get(topic), topic);
  }

  private void requireWhole(String part, String unit, long found, long written) {
    if (found != written) {
      throw damaged(
          "%s/ holds %s where the job wrote %s"
              .formatted(part, Words.count(found, unit), Words.number(written)));
    }
  }

  private InputException damaged(String how) {
    return new InputException("The run in " + folder + " is damaged: " + how + ".");
  }
}
