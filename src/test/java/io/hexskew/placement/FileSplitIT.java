package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Alert;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileSplitIT {
  @ParameterizedTest
  @CsvSource({"orders.csv, order_id", "orders.jsonl, payload.order_id"})
  void aColumnThatSplitsTheHotKeyIsNamed(String name, String field, @TempDir Path dir)
      throws IOException {
    boolean dump = name.endsWith(".jsonl");
    Random random = new Random(1);
    StringBuilder text = new StringBuilder(dump ? "" : "time,tenant,order_id,amount\n");
    for (int i = 0; i < 12_000; i++) {
      long time = 1_700_000_100_000L + 150L * i;
      String key = random.nextDouble() < 0.6 ? "acme" : "tenant-" + random.nextInt(300);
      int partition = KnownPartitioner.MURMUR2.partition(key.getBytes(UTF_8), 0, 12);
      text.append(
          dump
              ? "{\"partition\":%s,\"offset\":%s,\"ts\":%s,\"key\":\"%s\",\"payload\":{\"order_id\":%s}}\n"
                  .formatted(partition, i, time, key, i / 5)
              : "%s,%s,%s,%s\n".formatted(time, key, i / 5, random.nextInt(200)));
    }
    Path file = Files.writeString(dir.resolve(name), text);

    RunFolder run =
        Cli.backfill(
            dir.resolve("run"),
            "--file",
            file,
            dump ? Cli.words() : Cli.words("--key-field", "tenant"));

    Alert alert = run.alerts("orders").get(0);
    assertThat(requireNonNull(alert.splitBy()).field()).isEqualTo(field);
    assertThat(alert.summary()).contains("keeps order for each order");
  }
}
