package io.hexskew.bench;

import io.hexskew.testing.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * What hexskew is measured against. Each counts in a process of its own, as its users would run it.
 */
enum Rival implements Contender {
  BARE_CONSUMER(new BareConsumer()),
  STOCK_SOURCE(Baselines::stockSource),
  TEXTBOOK(Baselines::textbook),
  TEXTBOOK_FROM_JSON(Baselines::textbookFromJson),
  SQL(Baselines::sql);

  @SuppressWarnings("ImmutableEnumChecker") // None has state.
  private final Contender inThisProcess;

  Rival(Contender inThisProcess) {
    this.inThisProcess = inThisProcess;
  }

  /** Takes a rival's name, the brokers, a topic and its partition count, and prints the digest. */
  public static void main(String[] args) throws Exception {
    Topic topic =
        new Topic(args[1], args[2], Integer.parseInt(args[3]), new Digest(0, Digest.UNKNOWN));
    Digest counted = valueOf(args[0]).inThisProcess.count(topic).call();
    System.out.println(counted.events() + " " + counted.checksum());
    System.exit(0);
  }

  @Override
  public Callable<Digest> count(Topic topic) throws IOException {
    Path folder = Files.createTempDirectory("hexskew-rival");
    List<String> options =
        List.of(
            "-Xmx" + HEAP_MEGABYTES + "m",
            "-Djava.io.tmpdir=" + folder,
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    try (Launched process =
        new Launched(
            java,
            folder,
            options,
            Rival.class.getName(),
            name(),
            topic.servers(),
            topic.name(),
            topic.partitions())) {
      String[] printed = process.ended().ok().out().strip().split(" ", -1);
      return () -> new Digest(Long.parseLong(printed[0]), Long.parseLong(printed[1]));
    }
  }
}
