package io.hexskew.flink.source;

import io.hexskew.count.PartialCounts;
import io.hexskew.fileimport.CountsFile;
import io.hexskew.flink.source.ReplaySource.Rest;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** Emits a staged file's counts, and closes each window as soon as the next one begins. */
final class ReplayReader implements SourceReader<Reading, Rest> {
  private final Path file;
  private final long length;
  private final long end;

  /** Completes once it is known whether this reader has the split. */
  private final CompletableFuture<Void> told = new CompletableFuture<>();

  private long offset;
  private long window = Long.MIN_VALUE;
  private @Nullable DataInputStream in;

  ReplayReader(Path file, long length, long end) {
    this.file = file;
    this.length = length;
    this.end = end;
    this.offset = length;
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Reading> output) throws IOException {
    if (!told.isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    if (offset == length) {
      output.emitWatermark(new Watermark(end - 1));
      return InputStatus.END_OF_INPUT;
    }
    PartialCounts counts = CountsFile.read(input());
    offset += CountsFile.size(counts);
    if (counts.window() > window) {
      window = counts.window();
      output.emitWatermark(new Watermark(window - 1));
    }
    Reading.of(counts).emit(output);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public List<Rest> snapshotState(long checkpoint) {
    return offset == length ? List.of() : List.of(new Rest(offset));
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return told;
  }

  @Override
  public void addSplits(List<Rest> splits) {
    splits.forEach(split -> offset = split.offset());
  }

  @Override
  public void notifyNoMoreSplits() {
    told.complete(null);
  }

  @Override
  public void start() {}

  @Override
  public void close() throws IOException {
    if (in != null) {
      in.close();
    }
  }

  private DataInputStream input() throws IOException {
    if (in == null) {
      FSDataInputStream stream = file.getFileSystem().open(file);
      in = new DataInputStream(new BufferedInputStream(stream, 1 << 16));
      stream.seek(offset);
    }
    return in;
  }
}
