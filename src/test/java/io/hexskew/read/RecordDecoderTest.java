package io.hexskew.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.hexskew.count.LocalAggregator;
import io.hexskew.count.RecordBuffer;
import io.hexskew.key.CellFields;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.testing.History;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Clock;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class RecordDecoderTest {
  private static final int RECORDS = 4_000;

  @Test
  void aRecordKeyedByACellAllocatesNothing() {
    RecordDecoder decoder =
        new RecordDecoder(
            DecodingConfig.of(new CellFields(null, "lat", "lng", 7)),
            new SchemaCache(Clock.systemUTC()),
            null,
            Scope.unread("rides", new Tumbling(60_000), History.START));
    ByteBuffer key = ByteBuffer.wrap(History.key(1).getBytes(UTF_8));
    ConsumerRecord<ByteBuffer, ByteBuffer> record =
        new ConsumerRecord<>("rides", 0, 0, key, ByteBuffer.wrap("{}".getBytes(UTF_8)));
    RecordBuffer buffer = new RecordBuffer();
    LocalAggregator counts = new LocalAggregator();
    long cell = History.cell(1);
    Runnable count =
        () -> {
          decoder.decode(record, buffer);
          counts.slot(0, 0).record(cell, 10);
        };
    // Past a power of two, the buffer has room for as many again.
    allocatedBy(count, 4_097);

    assertThat(allocatedBy(count, RECORDS)).isLessThan(RECORDS);
    assertThat(buffer.size()).isEqualTo(4_097 + RECORDS);
  }

  private static long allocatedBy(Runnable work, int times) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < times; i++) {
      work.run();
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
