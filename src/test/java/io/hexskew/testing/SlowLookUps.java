package io.hexskew.testing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** A broker behind a proxy that holds back look-ups by timestamp, as tiered storage does. */
public final class SlowLookUps implements AutoCloseable {
  private final KafkaProxy proxy = new KafkaProxy();
  private final Kafka kafka = new Kafka(proxy.brokerSettings());
  private final AtomicInteger toDelay = new AtomicInteger();

  /** The broker itself, which is never slow. */
  public Kafka kafka() {
    return kafka;
  }

  public String servers() {
    return proxy.servers();
  }

  /** Holds back so many of the next look-ups. */
  public void delay(int lookUps, Duration each) {
    proxy.delay(
        (header, body) ->
            isLookUp(header, body) && toDelay.getAndDecrement() > 0 ? each : Duration.ZERO);
    toDelay.set(lookUps);
  }

  /** How many of those have yet to come. */
  public int left() {
    return Math.max(0, toDelay.get());
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    kafka.close();
  }

  private static boolean isLookUp(RequestHeader header, ByteBuffer request) {
    return header.apiKey() == ApiKeys.LIST_OFFSETS
        && ListOffsetsRequest.parse(new ByteBufferAccessor(request), header.apiVersion())
            .topics()
            .stream()
            .flatMap(topic -> topic.partitions().stream())
            .anyMatch(partition -> partition.timestamp() >= 0);
  }
}
