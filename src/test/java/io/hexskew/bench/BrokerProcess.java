package io.hexskew.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.demo.Broker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A broker in a process of its own, so that its heap and compiler are not the contenders'. */
public final class BrokerProcess implements AutoCloseable {
  private final Process process;
  private final String servers;

  BrokerProcess(Path folder) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx2g",
                "-cp",
                System.getProperty("java.class.path"),
                BrokerProcess.class.getName(),
                folder.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    servers = process.inputReader(UTF_8).readLine();
  }

  /** Serves until its input is closed, as it is when the parent ends in any way. */
  public static void main(String[] args) throws IOException {
    Map<String, String> promptDeletion =
        Map.of("log.retention.check.interval.ms", "2000", "log.segment.delete.delay.ms", "0");
    try (Broker broker = new Broker(Path.of(args[0]), promptDeletion)) {
      System.out.println(broker.servers());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  String servers() {
    return servers;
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
    process.getOutputStream().close();
    process.onExit().join();
  }
}
