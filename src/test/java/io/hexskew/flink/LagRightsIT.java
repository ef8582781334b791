package io.hexskew.flink;

import static io.hexskew.testing.Kafka.done;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.GroupLag;
import io.hexskew.model.Window;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Watch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lag on a broker with ACLs: it needs few rights, and losing them stops nothing. */
@Tag("long")
class LagRightsIT {
  private static final Map<String, String> ACLS =
      Map.of(
          "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
          "allow.everyone.if.no.acl.found", "true");

  @Test
  void aGroupThatIsRefusedIsUnknownWhileTheJobGoesOn(@TempDir Path state) {
    try (Kafka kafka = new Kafka(ACLS)) {
      String topic = kafka.topic("guarded", 2);
      long written = System.currentTimeMillis() - 600_000;
      kafka.produce(IntStream.range(0, 50).mapToObj(i -> Kafka.record(topic, 0, written, "k")));
      for (String group : List.of("open", "closed")) {
        Map<TopicPartition, OffsetAndMetadata> commit =
            Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(20));
        done(kafka.admin().alterConsumerGroupOffsets(group, commit).all());
      }
      // A resource that has any ACL allows only what they name.
      List<AclBinding> least =
          List.of(
              acl(ResourceType.TOPIC, topic, AclOperation.DESCRIBE, AclPermissionType.ALLOW),
              acl(
                  ResourceType.TOPIC,
                  topic,
                  AclOperation.DESCRIBE_CONFIGS,
                  AclPermissionType.ALLOW),
              acl(ResourceType.GROUP, "open", AclOperation.DESCRIBE, AclPermissionType.ALLOW),
              acl(ResourceType.GROUP, "closed", AclOperation.DESCRIBE, AclPermissionType.ALLOW));
      done(kafka.admin().createAcls(least).all());

      try (Watch watch =
          new Watch(
              kafka,
              state,
              kafka.flags(topic),
              List.of("--window", "2s", "--grace", "1s", "--count", "offsets"),
              List.of("--consumer-group", "open", "--consumer-group", "closed"))) {
        watch.eventually(() -> assertThat(gauge(watch, "lag_records", "closed")).isEqualTo(30));
        watch.eventually(
            () -> assertThat(gauge(watch, "lag_seconds", "open")).isBetween(590.0, 800.0));

        AclBinding refusal =
            acl(ResourceType.GROUP, "closed", AclOperation.DESCRIBE, AclPermissionType.DENY);
        done(kafka.admin().createAcls(List.of(refusal)).all());
        watch.eventually(() -> assertThat(gauge(watch, "lag_records", "closed")).isNaN());
        List<Window> windows = watch.windowsThrough(System.currentTimeMillis() + 4000);
        Map<String, GroupLag> lag = windows.get(windows.size() - 1).lag();
        assertThat(lag.get("closed").records()).containsExactly(null, null);
        assertThat(lag.get("open").records()).containsExactly(30L, null);

        done(kafka.admin().deleteAcls(List.of(refusal.toFilter())).all());
        watch.eventually(() -> assertThat(gauge(watch, "lag_records", "closed")).isEqualTo(30));
      }
    }
  }

  private static double gauge(Watch watch, String name, String group) {
    return watch.gauge(name, "group=\"" + group + "\"", "partition=\"0\"").orElse(-1.0);
  }

  private static AclBinding acl(
      ResourceType type, String name, AclOperation operation, AclPermissionType permission) {
    return new AclBinding(
        new ResourcePattern(type, name, PatternType.LITERAL),
        new AccessControlEntry("User:*", "*", operation, permission));
  }
}
