package io.hexskew.testing;

import io.hexskew.demo.Broker;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** A broker behind a proxy that holds back look-ups by timestamp, as tiered storage does. */
public final class SlowLookUps implements AutoCloseable {
  private final ServerSocket front = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final int back = Broker.freePort();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger toDelay = new AtomicInteger();
  private final Kafka kafka;
  private volatile Duration delay = Duration.ZERO;

  public SlowLookUps() throws IOException {
    kafka =
        new Kafka(
            Map.of(
                "listeners", "SLOW://127.0.0.1:" + back,
                "advertised.listeners", "SLOW://" + servers(),
                "listener.security.protocol.map",
                    "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SLOW:PLAINTEXT"));
    background(this::accept);
  }

  /** The broker itself, which is never slow. */
  public Kafka kafka() {
    return kafka;
  }

  public String servers() {
    return "127.0.0.1:" + front.getLocalPort();
  }

  /** Holds back so many of the next look-ups. */
  public void delay(int lookUps, Duration each) {
    delay = each;
    toDelay.set(lookUps);
  }

  /** How many of those have yet to come. */
  public int left() {
    return Math.max(0, toDelay.get());
  }

  @Override
  public void close() throws IOException {
    front.close();
    kafka.close();
    threads.shutdownNow();
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = front.accept();
      background(() -> forward(client));
    }
  }

  private Void forward(Socket accepted) throws IOException, InterruptedException {
    try (Socket client = accepted;
        Socket broker = new Socket(InetAddress.getLoopbackAddress(), back)) {
      client.setTcpNoDelay(true);
      broker.setTcpNoDelay(true);
      background(() -> broker.getInputStream().transferTo(client.getOutputStream()));
      DataInputStream in = new DataInputStream(client.getInputStream());
      DataOutputStream out = new DataOutputStream(broker.getOutputStream());
      while (true) {
        byte[] request = in.readNBytes(in.readInt());
        if (isLookUp(ByteBuffer.wrap(request)) && toDelay.getAndDecrement() > 0) {
          Thread.sleep(delay.toMillis());
        }
        out.writeInt(request.length);
        out.write(request);
      }
    }
  }

  private static boolean isLookUp(ByteBuffer request) {
    RequestHeader header = RequestHeader.parse(request);
    return header.apiKey() == ApiKeys.LIST_OFFSETS
        && ListOffsetsRequest.parse(new ByteBufferAccessor(request), header.apiVersion())
            .topics()
            .stream()
            .flatMap(topic -> topic.partitions().stream())
            .anyMatch(partition -> partition.timestamp() >= 0);
  }

  /** Each of these ends with an exception, when a socket closes. */
  private void background(Callable<?> task) {
    Future<?> unused = threads.submit(task);
  }
}
