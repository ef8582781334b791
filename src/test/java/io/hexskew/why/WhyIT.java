package io.hexskew.why;

import static io.hexskew.testing.Kafka.done;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.Json;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KafkaProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command on awkward topics, rights and groups. No consumer runs, so a second tells all. */
class WhyIT {
  private static KafkaProxy proxy;
  private static Kafka kafka;
  private static Map<ApiKeys, Long> requests;
  private static Cli.Result json;
  private static Map<String, GroupDiagnosis> found;

  @BeforeAll
  static void look() {
    proxy = new KafkaProxy();
    Map<String, String> settings = new HashMap<>(proxy.brokerSettings());
    settings.put(
        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    settings.put("allow.everyone.if.no.acl.found", "true");
    settings.put("log.cleaner.backoff.ms", "100");
    kafka = new Kafka(settings);
    try (Estate estate = new Estate(kafka)) {
      Map<String, String> compacted =
          Map.of(
              "cleanup.policy", "compact", "segment.ms", "10000", "min.cleanable.dirty.ratio", "0");
      for (String topic : List.of("single", "compacted", "purged", "secret", "expired")) {
        kafka.create(topic, 1, topic.equals("compacted") ? compacted : Map.of());
        Estate.Source source = (i, time) -> Estate.tenants(topic, false).apply(i, time - 120_000);
        estate.past(source, 5000, ofMinutes(2));
        estate.behind(topic + "-reader", topic, 1, p -> ofMinutes(3).plusSeconds(30));
        // These stay in the active segment, which is never compacted.
        estate.past(source, 1000, Duration.ofSeconds(1));
      }
      estate.behind("current", "single", 1, p -> ZERO);
      estate.behind("refused", "single", 1, p -> ZERO);
      estate.behind("two\nlines \033[31m", "single", 1, p -> ofMinutes(3));
    }
    kafka.trim(
        "purged",
        0,
        done(kafka
                .admin()
                .listConsumerGroupOffsets("purged-reader")
                .partitionsToOffsetAndMetadata())
            .get(new TopicPartition("purged", 0))
            .offset());
    kafka.trim("expired", 0, 4000);
    // A resource that has any ACL allows only what they name.
    List<AclBinding> acls =
        List.of(
            only(ResourceType.TOPIC, "secret", AclOperation.DESCRIBE),
            only(ResourceType.GROUP, "refused", AclOperation.DESCRIBE_CONFIGS));
    done(kafka.admin().createAcls(acls).all());
    await()
        .atMost(Kafka.PATIENCE)
        .until(() -> done(kafka.admin().describeAcls(AclBindingFilter.ANY).values()).size() == 2);
    await()
        .atMost(Kafka.PATIENCE)
        .until(() -> kafka.read("compacted", JsonNode.class).size() < 2000);
    Map<String, Object> sharing = kafka.config();
    sharing.put("group.id", "queue");
    try (KafkaShareConsumer<String, String> member =
        new KafkaShareConsumer<>(sharing, new StringDeserializer(), new StringDeserializer())) {
      member.subscribe(List.of("single"));
      await()
          .atMost(Kafka.PATIENCE)
          .pollInSameThread()
          .until(
              () ->
                  member.poll(Duration.ofMillis(50)).isEmpty()
                      && done(kafka.admin().listGroups().all()).stream()
                          .anyMatch(group -> group.groupId().equals("queue")));
    }
    proxy.reset();
    json = why("--json").ok();
    requests = proxy.requestsByApi();
    found = byGroup(json);
  }

  @AfterAll
  static void stop() throws IOException {
    kafka.close();
    proxy.close();
  }

  @Test
  void theBacklogsKeyIsFoundOnOnePartitionAndOnCompactedAndPurgedTopics() {
    for (String topic : List.of("single", "compacted", "purged")) {
      GroupDiagnosis reader = found.get(topic + "-reader");
      assertThat(reader.topKey()).as(reader.summary()).isEqualTo("acme");
      assertThat(reader.topKeyShare()).as(topic).isBetween(0.7, 0.9);
    }
  }

  @Test
  void aGroupThatStoppedBeforeWhatTheTopicRetainsIsAbandoned() {
    assertThat(found.get("expired-reader").finding()).isEqualTo(GroupFinding.ABANDONED);
    assertThat(found.get("expired-reader").summary()).contains("Retention has deleted records");
  }

  @Test
  void withoutTheRightToReadTheFindingComesWithoutTheKey() {
    GroupDiagnosis reader = found.get("secret-reader");

    assertThat(reader.finding()).isEqualTo(found.get("single-reader").finding());
    assertThat(reader.seconds()).isBetween(170.0, 400.0);
    assertThat(reader.topKey()).isNull();
    assertThat(reader.summary())
        .contains("The keys of its backlog are not known", "not authorized");
  }

  @Test
  void aLineHasEveryFieldAndNullWhereItIsUnknown() {
    assertThat(json.out().lines().map(line -> Json.read(line, JsonNode.class)))
        .allSatisfy(
            line ->
                assertThat(line.fieldNames())
                    .toIterable()
                    .containsExactly(
                        "group",
                        "finding",
                        "summary",
                        "seconds",
                        "topic",
                        "partition",
                        "offset",
                        "member",
                        "in_rate",
                        "out_rate",
                        "catch_up_seconds",
                        "members",
                        "members_needed",
                        "top_key",
                        "top_key_share",
                        "place",
                        "split_by",
                        "trend"));
    assertThat(found.get("current").finding()).isEqualTo(GroupFinding.KEEPING_UP);
    assertThat(found.get("queue").summary()).contains("cannot be judged", "share group");
    assertThat(found.get("refused").finding()).isEqualTo(GroupFinding.UNKNOWN);
  }

  @Test
  void itOnlyReads() {
    assertThat(requests.keySet())
        .isSubsetOf(
            ApiKeys.API_VERSIONS,
            ApiKeys.METADATA,
            ApiKeys.DESCRIBE_CLUSTER,
            ApiKeys.DESCRIBE_TOPIC_PARTITIONS,
            ApiKeys.DESCRIBE_CONFIGS,
            ApiKeys.LIST_GROUPS,
            ApiKeys.FIND_COORDINATOR,
            ApiKeys.OFFSET_FETCH,
            ApiKeys.CONSUMER_GROUP_DESCRIBE,
            ApiKeys.DESCRIBE_GROUPS,
            ApiKeys.LIST_OFFSETS,
            ApiKeys.FETCH,
            ApiKeys.OFFSET_FOR_LEADER_EPOCH);
  }

  @Test
  void groupsAreChosenKeysAreMaskedAndANameStaysText(@TempDir Path folder) throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "0123456789abcdef".repeat(4));

    Cli.Result text =
        why(
                "--exclude-group",
                ".*-reader|queue",
                "--consumer-group-pattern",
                "(?s).*",
                "--consumer-group",
                "single-reader",
                "--consumer-group",
                "refused",
                "--consumer-group",
                "mistyped",
                "--mask-keys",
                "--mask-secret-file",
                secret)
            .ok();

    assertThat(text.out().replaceAll("\\s+", " "))
        .contains(
            "single-reader is ",
            "of that backlog",
            "current keeps up.",
            "two\\u000alines \\u001b[31m is")
        .contains("refused cannot be judged", "mistyped cannot be judged", "Check its name")
        .doesNotContain("acme", "purged-reader", "queue", "\033");
    assertThat(text.err()).contains("Cannot read the offsets of group refused", "not authorized");
  }

  @Test
  void aSlowCoordinatorIsNotTakenForAWrongAddress(@TempDir Path folder) throws IOException {
    Path client =
        Files.writeString(folder.resolve("client.properties"), "default.api.timeout.ms=2500");
    proxy.delay(
        (header, body) -> Duration.ofSeconds(header.apiKey() == ApiKeys.OFFSET_FETCH ? 3 : 0));
    try {
      Cli.Result result =
          why("--json", "--kafka-config", client, "--consumer-group-pattern", ".*-reader").ok();

      assertThat(result.err())
          .containsOnlyOnce("the group coordinator did not answer")
          .contains("group compacted-reader and 4 others")
          .doesNotContain("Check the address");
      assertThat(byGroup(result).values())
          .map(GroupDiagnosis::finding)
          .hasSize(5)
          .containsOnly(GroupFinding.UNKNOWN);
    } finally {
      proxy.latency(ZERO);
    }
  }

  static Map<String, GroupDiagnosis> byGroup(Cli.Result json) {
    Map<String, GroupDiagnosis> groups = new LinkedHashMap<>();
    json.out()
        .lines()
        .map(line -> Json.read(line, GroupDiagnosis.class))
        .forEach(line -> groups.put(line.group(), line));
    return groups;
  }

  private static Cli.Result why(Object... flags) {
    return Cli.run("why", "--bootstrap-servers", proxy.servers(), "--for", "1s", Cli.words(flags));
  }

  private static AclBinding only(ResourceType type, String name, AclOperation operation) {
    return new AclBinding(
        new ResourcePattern(type, name, PatternType.LITERAL),
        new AccessControlEntry("User:*", "*", operation, AclPermissionType.ALLOW));
  }
}
