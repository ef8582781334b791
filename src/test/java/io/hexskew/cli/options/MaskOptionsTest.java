package io.hexskew.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.key.KeyMask;
import io.hexskew.key.OpaqueKey;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicOverride;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaskOptionsTest {
  private static final List<String> ALL =
      List.of("--bootstrap-servers", "localhost:1", "--topic", "named", "--topic-pattern", ".*");

  @TempDir private Path folder;

  @Test
  void aJobThatPublishesMasksTheTopicsThatAPatternFinds() throws IOException {
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
            hexskew.overrides:
              - {topics: open, mask-keys: false}
              - {topics: tuned|named, window: 1h}
            """);
    assertThat(masked(Inputs.watch(Instant.now(), ALL))).containsExactly("found", "open", "tuned");
    assertThat(masked(Inputs.watch(Instant.now(), ALL, "--config", job)))
        .containsExactly("found", "tuned");
    assertThat(masked(Inputs.watch(Instant.now(), ALL, "--mask-keys=false"))).isEmpty();
    assertThat(masked(Inputs.watch(Instant.now(), ALL, "--mask-keys"))).hasSize(4);
    assertThat(masked(Inputs.watch(Instant.now(), ALL, "--count", "offsets"))).hasSize(3);
    assertThat(masked(Inputs.backfill(ALL))).isEmpty();
    assertThat(masked(Inputs.backfill(ALL, "--alert-topic", "out"))).hasSize(3);
    assertThat(masked(Inputs.backfill(ALL, "--window-topic", "out"))).hasSize(3);
  }

  @Test
  void aMisspeltMaskIsRefusedWhereKeysWouldBePublished() throws IOException {
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"), "hexskew.overrides: [{topics: nmed, mask-keys: true}]");

    assertThatThrownBy(() -> Inputs.watch(Instant.now(), ALL, "--config", job))
        .hasMessageContainingAll("\"nmed\" masks keys", "those of named would be published");
    assertThatThrownBy(() -> Inputs.backfill(ALL, "--config", job, "--window-topic", "out"))
        .hasMessageContaining("\"nmed\" masks keys");
    assertThat(masked(Inputs.backfill(ALL, "--config", job))).isEmpty();
    assertThat(masked(Inputs.watch(Instant.now(), ALL, "--config", job, "--mask-keys"))).hasSize(4);
    assertThat(masked(Inputs.watch(Instant.now(), ALL, "--config", job, "--mask-keys=false")))
        .isEmpty();
  }

  @Test
  void anOverrideThatNoTopicTakesIsNamed() throws IOException {
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            "hexskew.overrides: [{topics: 'us.*'}, {topics: users}, {topics: custmers}]");
    KafkaInput input = Inputs.watch(Instant.now(), ALL, "--config", job);
    assertThat(TopicOverride.warnings(input.options().overrides(), List.of("users", "customers")))
        .satisfiesExactly(
            shadowed -> assertThat(shadowed).contains("\"users\" applies to no topic"),
            misspelt -> assertThat(misspelt).contains("\"custmers\" applies to no topic"));
  }

  @Test
  void aSuspectedKeyIsCheckedWithTheJobsSecret() throws IOException {
    long id = OpaqueKey.idOf("ada@example.com".getBytes(UTF_8));
    String usual = Inputs.watch(Instant.now(), ALL).options().of("found").decoding().mask().of(id);
    assertThat(Cli.run("mask", "ada@example.com").ok().out())
        .isEqualTo(usual + "  ada@example.com\n");

    Path secret = Files.writeString(folder.resolve("secret"), "0123456789abcdef\n");
    assertThat(Cli.run("mask", "--mask-secret-file", secret, "ada@example.com").ok().out())
        .startsWith(new KeyMask("0123456789abcdef".getBytes(UTF_8)).of(id))
        .doesNotContain(usual);
    assertThat(
            Cli.run("mask", "--mask-secret-file", Files.writeString(secret, "hunter2"), "a")
                .refused())
        .contains("fewer than 16")
        .doesNotContain("hunter2");
  }

  @Test
  void theUsersSecretIsMadeOnceAndKeptPrivate() throws IOException {
    Path file = folder.resolve("state/mask-secret");
    assertThat(MaskSecret.readOrCreate(file)).isEqualTo(MaskSecret.read(file));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(MaskSecret.readOrCreate(file.resolve("unwritable")).of(-1)).matches(KeyMask::isMask);
  }

  private static Stream<String> masked(KafkaInput input) {
    return Stream.of("found", "named", "open", "tuned")
        .filter(topic -> input.options().of(topic).decoding().maskKeys());
  }
}
