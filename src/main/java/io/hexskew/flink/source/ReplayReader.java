package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.PartialCounts;
import io.hexskew.fileimport.CountsFile;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.Progress;
import io.hexskew.flink.source.ReplaySource.Rest;
import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** Emits a staged file's counts, and closes the windows behind it. */
final class ReplayReader implements SourceReader<Message, Rest> {
  /** Saying how far the file has got takes a message for each bucket. */
  private static final int COUNTS_BETWEEN_PROGRESS = 8 * PartialCounts.BUCKETS;

  private final Path file;
  private final long length;
  private final Scope scope;

  /** Completes once it is known whether this reader has the split. */
  private final CompletableFuture<Void> told = new CompletableFuture<>();

  private long offset;
  private int sinceProgress;
  private @Nullable DataInputStream in;

  ReplayReader(Path file, long length, Scope scope) {
    this.file = file;
    this.length = length;
    this.scope = scope;
    this.offset = length;
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Message> output) throws IOException {
    if (!told.isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    if (offset == length) {
      return InputStatus.END_OF_INPUT;
    }
    if (in == null) {
      output.collect(new Message.Noticed(scope.topic(), new Notice.Opened(scope)));
    }
    CountsFile.Entry entry = CountsFile.read(input());
    PartialCounts counts = entry.counts();
    offset += entry.size();
    output.collect(new Message.Counted(scope.topic(), counts));
    if (offset == length || ++sinceProgress == COUNTS_BETWEEN_PROGRESS) {
      sinceProgress = 0;
      long floor = offset == length ? requireNonNull(scope.to()).toEpochMilli() : counts.window();
      Message.Progressed.inEveryBucket(scope.topic(), new Progress(0, 1, 1, floor))
          .forEach(output::collect);
    }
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
