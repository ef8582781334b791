package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.PartialCounts;
import io.hexskew.fileimport.CountsFile;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.Progress;
import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.core.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link CountsFile} as messages, oldest window first. A message's position is the offset
 * of the next counts: the messages between counts do no harm when a restore repeats them.
 */
public record CountsFormat(Scope scope, CountsFile.Layout layout)
    implements BulkFormat<Message, FileSourceSplit> {
  /** Each batch ends with a progress message for every bucket. */
  private static final int BATCH_BYTES = 1 << 18;

  @Override
  public Reader<Message> createReader(Configuration config, FileSourceSplit split)
      throws IOException {
    FSDataInputStream file = split.path().getFileSystem().open(split.path());
    return new CountsReader(this, file, CountsFileSource.offsetOf(split), split.length());
  }

  @Override
  public Reader<Message> restoreReader(Configuration config, FileSourceSplit split)
      throws IOException {
    return createReader(config, split);
  }

  @Override
  public boolean isSplittable() {
    return false;
  }

  @Override
  public TypeInformation<Message> getProducedType() {
    return Message.TYPE;
  }

  private static final class CountsReader implements Reader<Message> {
    private final CountsFormat format;
    private final DataInputStream in;
    private final long end;
    private long offset;
    private boolean opened;

    CountsReader(CountsFormat format, FSDataInputStream file, long offset, long end)
        throws IOException {
      this.format = format;
      this.offset = offset;
      this.end = end;
      if (offset < end) {
        file.seek(offset);
      }
      in = new DataInputStream(new BufferedInputStream(file, BATCH_BYTES));
    }

    @Override
    public @Nullable RecordIterator<Message> readBatch() throws IOException {
      if (opened && offset == end) {
        return null;
      }
      String topic = format.scope.topic();
      Batch batch = new Batch(new ArrayDeque<>());
      if (!opened) {
        opened = true;
        batch.add(new Message.Noticed(topic, new Notice.Opened(format.scope)), offset);
      }
      long window = Long.MIN_VALUE;
      for (long stop = Math.min(end, offset + BATCH_BYTES); offset < stop; ) {
        CountsFile.Stored stored = format.layout.read(in);
        PartialCounts counts = stored.counts();
        offset += stored.size();
        window = counts.window();
        batch.add(new Message.Counted(topic, counts), offset);
      }
      long floor = offset == end ? requireNonNull(format.scope.to()).toEpochMilli() : window;
      Message.Progressed.inEveryBucket(topic, new Progress(0, 1, 1, floor))
          .forEach(progress -> batch.add(progress, offset));
      return batch;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  private record Batch(Queue<RecordAndPosition<Message>> messages)
      implements RecordIterator<Message> {
    void add(Message message, long offset) {
      messages.add(new RecordAndPosition<>(message, offset, 0));
    }

    @Override
    public @Nullable RecordAndPosition<Message> next() {
      return messages.poll();
    }

    @Override
    public void releaseBatch() {}
  }
}
