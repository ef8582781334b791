package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.FailureException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.kafka.clients.admin.Admin;

/**
 * Loads the classes that commands need, for the archive that {@code bin/hexskew} has the JVM write
 * at the end. It runs commands on a made-up file in the working folder, and connects to nothing.
 */
public final class WarmUp {
  /** What reading a topic needs beyond that. */
  private static final Pattern KAFKA_CLASSES =
      Pattern.compile(
          "(io/hexskew|org/apache/kafka/(clients|common))/(?!.*(JsonConverter|Share|Streams)).*\\.class");

  private WarmUp() {}

  public static void main(String[] args) throws Exception {
    Files.write(Path.of("rides.csv"), rows(), UTF_8);
    run("backfill --file rides.csv --resolution 7 --partitions 12 --out run");
    run("plan run --out plan");
    run("diff run run");
    run("--help");
    loadJarOf(WarmUp.class);
    loadJarOf(Admin.class);
    System.exit(0);
  }

  /** An hour in which one place has half of the rows. */
  private static List<String> rows() {
    List<String> rows = new ArrayList<>(List.of("time,lat,lng"));
    Instant start = Instant.parse("2024-05-01T08:00:00Z");
    for (int second = 0; second < 3600; second++) {
      double away = second % 2 * (second % 101) * 0.05;
      rows.add(start.plusSeconds(second) + "," + (30 + away) + ",-97");
    }
    return rows;
  }

  private static void run(String command) {
    StringWriter said = new StringWriter();
    PrintWriter unheard = new PrintWriter(Writer.nullWriter());
    if (Main.run(unheard, new PrintWriter(said), command.split(" ", -1)) != 0) {
      throw new FailureException(command + ": " + said);
    }
  }

  private static void loadJarOf(Class<?> member) throws IOException, URISyntaxException {
    Path path = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ZipFile jar = new ZipFile(path.toFile())) {
      jar.stream()
          .map(ZipEntry::getName)
          .filter(KAFKA_CLASSES.asMatchPredicate())
          .forEach(file -> load(file.substring(0, file.lastIndexOf('.')).replace('/', '.')));
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, false, WarmUp.class.getClassLoader());
    } catch (ClassNotFoundException | NoClassDefFoundError needsAnOptionalLibrary) {
      // No command can load it either.
    }
  }
}
