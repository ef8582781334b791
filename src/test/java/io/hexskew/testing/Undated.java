package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.SimpleRecord;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** Writes a record with no timestamp, which some clients send and Java's producer cannot. */
public final class Undated {
  private static final short VERSION = 9;

  private Undated() {}

  public static void append(Kafka kafka, String topic, int partition) {
    SimpleRecord record =
        new SimpleRecord(RecordBatch.NO_TIMESTAMP, "undated".getBytes(UTF_8), new byte[0]);
    ProduceRequestData data = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
    data.topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic)
                .setPartitionData(
                    List.of(
                        new ProduceRequestData.PartitionProduceData()
                            .setIndex(partition)
                            .setRecords(MemoryRecords.withRecords(Compression.NONE, record)))));
    ByteBuffer request =
        new ProduceRequest(data, VERSION)
            .serializeWithHeader(new RequestHeader(ApiKeys.PRODUCE, VERSION, "undated", 1));
    long before = kafka.written(topic);
    try (Socket socket =
        new Socket(
            InetAddress.getLoopbackAddress(), URI.create("//" + kafka.servers()).getPort())) {
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      out.writeInt(request.remaining());
      out.write(org.apache.kafka.common.utils.Utils.toArray(request));
      new DataInputStream(socket.getInputStream()).readInt();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(kafka.written(topic)).isEqualTo(before + 1);
  }
}
