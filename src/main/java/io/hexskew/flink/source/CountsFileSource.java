package io.hexskew.flink.source;

import io.hexskew.flink.message.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.apache.flink.connector.file.src.AbstractFileSource;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Flink's file source on the counts that {@code backfill --file} has staged. Its state is an offset
 * without a path, so that a run folder may be moved before it is resumed.
 */
public final class CountsFileSource extends AbstractFileSource<Message, FileSourceSplit> {
  private static final long serialVersionUID = 1L;

  /** The enumerator's state once a reader has the split. Until then, the split's offset. */
  private static final long ASSIGNED = -1;

  /** Writes the enumerator's state. */
  public static final SimpleVersionedSerializer<Long> OFFSET =
      new AsLong<>(Long::longValue, Long::valueOf);

  private final FileSourceSplit whole;

  public CountsFileSource(Path file, CountsFormat format) throws IOException {
    this(split(file, file.getFileSystem().getFileStatus(file).getLen()), format);
  }

  private CountsFileSource(FileSourceSplit whole, CountsFormat format) {
    // Flink's own enumerators pass over hidden files.
    super(
        new Path[] {whole.path()},
        () -> (paths, parallelism) -> List.of(whole),
        FileSource.DEFAULT_SPLIT_ASSIGNER,
        format,
        null);
    this.whole = whole;
  }

  @Override
  public SimpleVersionedSerializer<FileSourceSplit> getSplitSerializer() {
    return new AsLong<>(CountsFileSource::offsetOf, this::from);
  }

  @Override
  public SimpleVersionedSerializer<PendingSplitsCheckpoint<FileSourceSplit>>
      getEnumeratorCheckpointSerializer() {
    return new AsLong<>(
        pending ->
            pending.getSplits().stream()
                .mapToLong(CountsFileSource::offsetOf)
                .min()
                .orElse(ASSIGNED),
        offset ->
            PendingSplitsCheckpoint.fromCollectionSnapshot(
                offset == ASSIGNED ? List.of() : List.of(from(offset))));
  }

  static long offsetOf(FileSourceSplit split) {
    return split.getReaderPosition().map(CheckpointedPosition::getOffset).orElse(0L);
  }

  private FileSourceSplit from(long offset) {
    return whole.updateWithCheckpointedPosition(new CheckpointedPosition(offset, 0));
  }

  private static FileSourceSplit split(Path file, long length) {
    return new FileSourceSplit("counts", file, 0, length, 0, length);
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
