package io.hexskew.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.MappingIterator;
import io.hexskew.model.ClusterView;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.RecentWindows;
import io.hexskew.model.RunEnd;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes and reads what begins and ends a run. The job's sink writes the lines between. */
public record RunStore(RunFiles files) {
  public void begin(Manifest manifest) throws IOException {
    write(RunLayout.MANIFEST, Json.pretty(manifest));
  }

  /** Ends the topics that no job will read. */
  public void endUnread(List<RunEnd> ends) throws IOException {
    if (ends.isEmpty()) {
      return;
    }
    write(
        RunLayout.DONE + "/unread" + RunLayout.PART_SUFFIX,
        ends.stream().map(end -> Json.write(end) + "\n").collect(Collectors.joining()));
  }

  /** Adds what a scan saw of the cluster to its finished run. */
  public void add(ClusterView cluster) throws IOException {
    write(RunLayout.CLUSTER, Json.write(cluster) + "\n");
  }

  public void add(RecentWindows recent) throws IOException {
    if (!recent.topics().isEmpty()) {
      write(RunLayout.RECENT, Json.write(recent) + "\n");
    }
  }

  public void add(Origin origin) throws IOException {
    write(RunLayout.ORIGIN, Json.write(origin) + "\n");
  }

  public Manifest manifest() throws IOException {
    try (InputStream in = files.open(RunLayout.MANIFEST)) {
      return RunFormat.readManifest(in, files.describe(RunLayout.MANIFEST));
    }
  }

  /** By topic. A job that is stopped with a savepoint leaves none for those it has not finished. */
  public Map<String, RunEnd> ends() throws IOException {
    Map<String, RunEnd> ends = new HashMap<>();
    for (String part : files.list(RunLayout.DONE).stream().filter(RunLayout::isPart).toList()) {
      String name = RunLayout.DONE + "/" + part;
      try (InputStream in = files.open(name);
          MappingIterator<RunEnd> lines = Json.MAPPER.readerFor(RunEnd.class).readValues(in)) {
        lines.readAll().forEach(end -> ends.put(end.topic(), end));
      } catch (JsonProcessingException e) {
        throw RunFormat.damaged(files.describe(name), e);
      }
    }
    return ends;
  }

  private void write(String name, String text) throws IOException {
    try (OutputStream out = files.create(name)) {
      out.write(text.getBytes(UTF_8));
    }
  }
}
