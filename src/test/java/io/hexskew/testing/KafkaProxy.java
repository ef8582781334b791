package io.hexskew.testing;

import io.hexskew.demo.Broker;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.RequestHeader;

/**
 * Stands before one broker, counts requests and response bytes by API key, and can delay requests.
 * Start the broker with {@link #brokerSettings}: clients of {@link #servers} then stay behind the
 * proxy, and those of the broker's own address are not counted.
 */
public final class KafkaProxy implements AutoCloseable {
  private final ServerSocket front;
  private final int back = Broker.freePort();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Map<ApiKeys, Long> requests = new ConcurrentHashMap<>();
  private final Map<ApiKeys, Long> bytes = new ConcurrentHashMap<>();
  private final Set<String> clientIds = ConcurrentHashMap.newKeySet();
  private volatile BiFunction<RequestHeader, ByteBuffer, Duration> delay =
      (header, body) -> Duration.ZERO;

  public KafkaProxy() {
    try {
      front = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    background(threads, this::accept);
  }

  public Map<String, String> brokerSettings() {
    return Map.of(
        "listeners", "PROXIED://127.0.0.1:" + back,
        "advertised.listeners", "PROXIED://" + servers(),
        "listener.security.protocol.map",
            "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,PROXIED:PLAINTEXT");
  }

  public String servers() {
    return "127.0.0.1:" + front.getLocalPort();
  }

  /** The flags that point a command at a topic through the proxy. */
  public List<String> flags(String topic) {
    return List.of("--bootstrap-servers", servers(), "--topic", topic);
  }

  /** Adds this to every round trip. */
  public void latency(Duration latency) {
    delay((header, body) -> latency);
  }

  /** Holds each request back for as long as this says, given its header and body. */
  public void delay(BiFunction<RequestHeader, ByteBuffer, Duration> delay) {
    this.delay = delay;
  }

  public long requests() {
    return requests.values().stream().mapToLong(Long::longValue).sum();
  }

  public long requests(ApiKeys api) {
    return requests.getOrDefault(api, 0L);
  }

  public Map<ApiKeys, Long> requestsByApi() {
    return Map.copyOf(requests);
  }

  /** What the broker has sent. */
  public long bytes() {
    return bytes.values().stream().mapToLong(Long::longValue).sum();
  }

  public long bytes(ApiKeys api) {
    return bytes.getOrDefault(api, 0L);
  }

  public Set<String> clientIds() {
    return Set.copyOf(clientIds);
  }

  /** Sets all counts to zero. */
  public void reset() {
    requests.clear();
    bytes.clear();
    clientIds.clear();
  }

  @Override
  public void close() throws IOException {
    front.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = front.accept();
      background(threads, () -> forwardRequests(client));
    }
  }

  private Void forwardRequests(Socket accepted) throws IOException {
    // A thread of its own delays, so that pipelined requests do not add up their delays.
    ExecutorService sender = Executors.newSingleThreadExecutor();
    sockets.add(accepted);
    try (Socket client = accepted;
        Socket broker = new Socket(InetAddress.getLoopbackAddress(), back)) {
      client.setTcpNoDelay(true);
      broker.setTcpNoDelay(true);
      Map<Integer, ApiKeys> pending = new ConcurrentHashMap<>();
      background(threads, () -> forwardResponses(broker, client, pending));
      DataInputStream in = new DataInputStream(client.getInputStream());
      while (true) {
        ByteBuffer frame = frame(in);
        RequestHeader header = RequestHeader.parse(frame);
        pending.put(header.correlationId(), header.apiKey());
        requests.merge(header.apiKey(), 1L, Long::sum);
        clientIds.add(header.clientId());
        long due = System.nanoTime() + delay.apply(header, frame).toNanos();
        background(
            sender,
            () -> {
              TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
              broker.getOutputStream().write(frame.array(), frame.arrayOffset(), frame.capacity());
              return null;
            });
      }
    } finally {
      sender.shutdownNow();
      sockets.remove(accepted);
    }
  }

  private Void forwardResponses(Socket broker, Socket client, Map<Integer, ApiKeys> pending)
      throws IOException {
    try (OutputStream out = client.getOutputStream()) {
      DataInputStream in = new DataInputStream(broker.getInputStream());
      while (true) {
        ByteBuffer frame = frame(in);
        bytes.merge(pending.remove(frame.getInt()), (long) frame.capacity(), Long::sum);
        out.write(frame.array(), frame.arrayOffset(), frame.capacity());
      }
    }
  }

  /** A whole message, positioned after its size. */
  private static ByteBuffer frame(DataInputStream in) throws IOException {
    int size = in.readInt();
    ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + size).putInt(size);
    in.readFully(frame.array(), Integer.BYTES, size);
    return frame;
  }

  /** Each of these ends with an exception, when a socket closes. */
  private static void background(ExecutorService on, Callable<?> task) {
    Future<?> unused = on.submit(task);
  }
}
