package io.hexskew.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.model.FailureException;
import java.util.List;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.junit.jupiter.api.Test;

/** Services that only speak Kafka's protocol leave settings out of their reply. */
class RetentionTest {
  @Test
  void aMissingLimitExplainsNoMissingRecord() {
    Config reply =
        new Config(
            List.of(
                new ConfigEntry("cleanup.policy", "compact,delete"),
                new ConfigEntry("retention.ms", null)));

    assertThat(Retention.of(reply)).isEqualTo(new Retention(-1, 0, true));
  }

  @Test
  void withoutThePolicyNothingIsKnown() {
    assertThatThrownBy(
            () -> Retention.of(new Config(List.of(new ConfigEntry("retention.ms", "1")))))
        .isInstanceOf(FailureException.class);
  }
}
