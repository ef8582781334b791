package io.hexskew.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.Cli;
import org.junit.jupiter.api.Test;

class JobSpecsTest {
  @Test
  void requireLagWithoutAGroupIsRefusedBeforeKafkaIsAsked() {
    assertThat(Cli.run("watch", "--topic", "rides", "--require-lag").refused())
        .contains("--require-lag", "--consumer-group");
  }
}
