package io.hexskew.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.History;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;

/**
 * Writes ready-made batches to a broker, which stamps them. A producer that made millions of
 * records a second would take the cores that the job is measured on.
 */
final class Firehose implements AutoCloseable {
  private static final int RECORDS_IN_A_BATCH = 1_000;
  private static final int BATCHES = 8;

  /** The last version of the request that names topics. */
  private static final short VERSION = 12;

  private static final RequestHeader HEADER =
      new RequestHeader(ApiKeys.PRODUCE, VERSION, "bench", 0);

  private final List<List<byte[]>> requests = new ArrayList<>();
  private final Socket socket;
  private int sent;

  Firehose(String servers, String topic, int partitions) throws IOException {
    Fleet fleet = new Fleet(10_000);
    int[] homes = fleet.homes(partitions);
    IntSupplier draws = Shape.ZIPF.draws(homes);
    for (int p = 0; p < partitions; p++) {
      int partition = p;
      Supplier<SimpleRecord[]> batch =
          () ->
              IntStream.generate(draws)
                  .filter(cell -> homes[cell] == partition)
                  .limit(RECORDS_IN_A_BATCH)
                  .mapToObj(
                      c -> new SimpleRecord(0, fleet.key(c), fleet.value(c, History.minute(c))))
                  .toArray(SimpleRecord[]::new);
      requests.add(
          Stream.generate(batch).limit(BATCHES).map(b -> request(topic, partition, b)).toList());
    }
    socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create("kafka://" + servers).getPort());
    socket.setTcpNoDelay(true);
  }

  /** Writes a batch to the next of the first {@code partitions} partitions. Returns its records. */
  int send(int partitions) throws IOException {
    socket
        .getOutputStream()
        .write(requests.get(sent % partitions).get(sent / partitions % BATCHES));
    sent++;
    DataInputStream in = new DataInputStream(socket.getInputStream());
    ByteBuffer answer = ByteBuffer.wrap(in.readNBytes(in.readInt()));
    assertThat(AbstractResponse.parseResponse(answer, HEADER).errorCounts())
        .containsOnlyKeys(Errors.NONE);
    return RECORDS_IN_A_BATCH;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private static byte[] request(String topic, int partition, SimpleRecord[] records) {
    ProduceRequestData data = new ProduceRequestData().setAcks((short) 1).setTimeoutMs(30_000);
    data.topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic)
                .setPartitionData(
                    List.of(
                        new ProduceRequestData.PartitionProduceData()
                            .setIndex(partition)
                            .setRecords(
                                MemoryRecords.withRecords(Compression.lz4().build(), records)))));
    ByteBuffer body = new ProduceRequest(data, VERSION).serializeWithHeader(HEADER);
    byte[] framed = new byte[Integer.BYTES + body.remaining()];
    ByteBuffer.wrap(framed).putInt(body.remaining()).put(body);
    return framed;
  }
}
