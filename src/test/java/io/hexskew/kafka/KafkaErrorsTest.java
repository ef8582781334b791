package io.hexskew.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.InputException;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;

/** An application cluster waits out an outage, and ends at a mistake. */
class KafkaErrorsTest {
  @Test
  void aNameThatDoesNotResolveIsAnOutage() {
    assertThat(explained("No resolvable bootstrap urls given in bootstrap.servers"))
        .isInstanceOf(UnreachableException.class)
        .hasMessageContaining("no such host");
    assertThat(explained("Invalid port in bootstrap.servers: kafka:x"))
        .isInstanceOf(InputException.class);
  }

  private static RuntimeException explained(String message) {
    return KafkaErrors.explain(
        new KafkaException("Failed to create new KafkaAdminClient", new ConfigException(message)),
        new KafkaAccess(Map.of("bootstrap.servers", "kafka:9092")),
        "connect to Kafka");
  }
}
