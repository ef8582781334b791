package io.hexskew.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.demo.Broker;
import io.hexskew.testing.Cli;
import io.hexskew.testing.KafkaProxy;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A broker in a process of its own, so that its heap and compiler are not the contenders'. */
public final class BrokerProcess implements AutoCloseable {
  private final KafkaProxy proxy = new KafkaProxy();
  private final Process process;
  private final String servers;

  BrokerProcess(Path folder) throws IOException {
    process =
        new ProcessBuilder(
                Cli.words(
                    Path.of(System.getProperty("java.home"), "bin", "java"),
                    "-Xmx2g",
                    "-cp",
                    System.getProperty("java.class.path"),
                    BrokerProcess.class.getName(),
                    folder,
                    proxy.brokerSettings().entrySet()))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    servers = process.inputReader(UTF_8).readLine();
  }

  /** Serves until its input is closed, as it is when the parent ends in any way. */
  public static void main(String[] args) throws IOException {
    Map<String, String> settings =
        new HashMap<>(
            Map.of("log.retention.check.interval.ms", "2000", "log.segment.delete.delay.ms", "0"));
    Stream.of(args)
        .skip(1)
        .map(arg -> arg.split("=", 2))
        .forEach(pair -> settings.put(pair[0], pair[1]));
    try (Broker broker = new Broker(Path.of(args[0]), settings)) {
      System.out.println(broker.servers());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  String servers() {
    return servers;
  }

  /** Another way to the same broker, on which requests and bytes are counted. */
  KafkaProxy proxy() {
    return proxy;
  }

  /** What it has written so far, to sockets and files alike, as Linux counts it. */
  long bytesWritten() throws IOException {
    return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "io")).stream()
        .filter(line -> line.startsWith("wchar: "))
        .mapToLong(line -> Long.parseLong(line.substring("wchar: ".length())))
        .sum();
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    process.getOutputStream().close();
    process.onExit().join();
  }
}
