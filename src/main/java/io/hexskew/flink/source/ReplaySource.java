package io.hexskew.flink.source;

import io.hexskew.fileimport.CountedFiles;
import io.hexskew.flink.message.Message;
import io.hexskew.model.Scope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Replays a staged file of counts, oldest window first. The rows were counted before the job began,
 * so one reader is enough, and the others only say that they are done.
 */
public final class ReplaySource implements Source<Message, ReplaySource.Rest, Long> {
  private static final long serialVersionUID = 1L;

  /** The enumerator's state once a reader has the split. Until then, the split's offset. */
  private static final long HANDED_OUT = -1;

  /** Stores the enumerator's state. */
  public static final SimpleVersionedSerializer<Long> POSITION =
      new AsLong<>(Long::longValue, Long::valueOf);

  private final Path file;
  private final long length;
  private final Scope scope;

  /** The one split: the file from an offset on. */
  public record Rest(long offset) implements SourceSplit {
    @Override
    public String splitId() {
      return "counts";
    }
  }

  private ReplaySource(Path file, long length, Scope scope) {
    this.file = file;
    this.length = length;
    this.scope = scope;
  }

  /** Replays a file that {@link CountedFiles#stage} wrote for this scope. */
  public static ReplaySource of(Path file, Scope scope) throws IOException {
    long length = file.getFileSystem().getFileStatus(file).getLen();
    return new ReplaySource(file, length, scope);
  }

  public Scope scope() {
    return scope;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<Message, Rest> createReader(SourceReaderContext context) {
    return new ReplayReader(file, length, scope);
  }

  @Override
  public SplitEnumerator<Rest, Long> createEnumerator(SplitEnumeratorContext<Rest> context) {
    return new Enumerator(context, 0);
  }

  @Override
  public SplitEnumerator<Rest, Long> restoreEnumerator(
      SplitEnumeratorContext<Rest> context, Long offset) {
    return new Enumerator(context, offset);
  }

  @Override
  public SimpleVersionedSerializer<Rest> getSplitSerializer() {
    return new AsLong<>(Rest::offset, Rest::new);
  }

  @Override
  public SimpleVersionedSerializer<Long> getEnumeratorCheckpointSerializer() {
    return POSITION;
  }

  private static final class Enumerator implements SplitEnumerator<Rest, Long> {
    private final SplitEnumeratorContext<Rest> context;
    private long offset;

    Enumerator(SplitEnumeratorContext<Rest> context, long offset) {
      this.context = context;
      this.offset = offset;
    }

    /** The split comes back only when its reader fails, and that reader then registers again. */
    @Override
    public void addReader(int subtask) {
      if (offset != HANDED_OUT) {
        context.assignSplit(new Rest(offset), subtask);
        offset = HANDED_OUT;
      }
      context.signalNoMoreSplits(subtask);
    }

    @Override
    public void addSplitsBack(List<Rest> splits, int subtask) {
      splits.forEach(split -> offset = split.offset);
    }

    @Override
    public Long snapshotState(long checkpoint) {
      return offset;
    }

    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public void close() {}
  }

  private record AsLong<T>(ToLongFunction<T> toLong, LongFunction<T> ofLong)
      implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(T state) {
      return ByteBuffer.allocate(Long.BYTES).putLong(toLong.applyAsLong(state)).array();
    }

    @Override
    public T deserialize(int version, byte[] bytes) {
      return ofLong.apply(ByteBuffer.wrap(bytes).getLong());
    }
  }
}
