package io.hexskew.fileimport;

import io.hexskew.count.PartialCounts;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Sorts counts by window on disk, in bounded memory and with few open files. */
final class WindowSort implements Closeable {
  private static final int BUFFER = 1 << 16;

  private final int fanIn;

  /** Levels never rise from first to last. */
  private final List<Run> runs = new ArrayList<>();

  /** A sorted temporary file, made of {@code fanIn} runs of the level below. */
  private record Run(FileChannel file, int level) {}

  /** Where a merge stands in one run. */
  private record Head(CountsFile.Entry entry, DataInputStream in, long bytesLeft) {}

  WindowSort(int fanIn) {
    this.fanIn = fanIn;
  }

  void add(List<PartialCounts> batch) throws IOException {
    Run run = newRun(0);
    DataOutputStream out = buffered(Channels.newOutputStream(run.file));
    for (PartialCounts counts :
        batch.stream().sorted(Comparator.comparingLong(PartialCounts::window)).toList()) {
      CountsFile.write(CountsFile.entry(counts), out);
    }
    out.flush();
    while (runs.size() >= fanIn && runs.get(runs.size() - fanIn).level == run.level) {
      run = newRun(run.level + 1);
      List<Run> merged = runs.subList(runs.size() - 1 - fanIn, runs.size() - 1);
      merge(merged, Channels.newOutputStream(run.file));
      close(merged);
    }
  }

  /** Writes all that was added, oldest window first. */
  void writeTo(OutputStream out) throws IOException {
    merge(runs, out);
  }

  @Override
  public void close() throws IOException {
    close(runs);
  }

  /** The file loses its name at once where the system allows, so a killed process leaves none. */
  private Run newRun(int level) throws IOException {
    FileChannel file =
        FileChannel.open(
            Files.createTempFile("hexskew-", ".counts"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    Run run = new Run(file, level);
    runs.add(run);
    return run;
  }

  private static void merge(List<Run> runs, OutputStream to) throws IOException {
    PriorityQueue<Head> heads =
        new PriorityQueue<>(Comparator.comparingLong(head -> head.entry.window()));
    for (Run run : runs) {
      DataInputStream in =
          new DataInputStream(
              new BufferedInputStream(Channels.newInputStream(run.file.position(0)), BUFFER));
      advance(heads, in, run.file.size());
    }
    DataOutputStream out = buffered(to);
    for (Head head = heads.poll(); head != null; head = heads.poll()) {
      CountsFile.write(head.entry, out);
      advance(heads, head.in, head.bytesLeft);
    }
    out.flush();
  }

  private static void advance(PriorityQueue<Head> heads, DataInputStream in, long bytesLeft)
      throws IOException {
    if (bytesLeft > 0) {
      CountsFile.Entry entry = CountsFile.read(in);
      heads.add(new Head(entry, in, bytesLeft - entry.size()));
    }
  }

  private static DataOutputStream buffered(OutputStream out) {
    return new DataOutputStream(new BufferedOutputStream(out, BUFFER));
  }

  private static void close(List<Run> runs) throws IOException {
    for (Run run : runs) {
      run.file.close();
    }
    runs.clear();
  }
}
