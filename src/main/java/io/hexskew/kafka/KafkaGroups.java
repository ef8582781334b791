package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.FailureException;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.GroupMembers.Member;
import io.hexskew.model.GroupMembers.Protocol;
import io.hexskew.model.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.clients.admin.StreamsGroupMemberAssignment.TaskIds;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Lists and describes groups of every protocol, and fetches their commits. A question about many
 * groups takes a request or two for each coordinator, and an error for one group does not affect
 * the others. The calls block.
 */
public record KafkaGroups(KafkaAdmin admin) {
  /** Brokers before 3.0 answer for one group at a time, and each batch has its own timeout. */
  private static final int BATCH = 500;

  private static final Set<GroupState> REBALANCING =
      Set.of(
          GroupState.PREPARING_REBALANCE,
          GroupState.COMPLETING_REBALANCE,
          GroupState.ASSIGNING,
          GroupState.RECONCILING);

  /**
   * The groups that may be described. Those that only coordinate, as Connect's workers do, are in
   * neither set.
   *
   * @param withOffsets classic, consumer and Streams groups, with members or not
   * @param shareGroups they acknowledge single records and commit no offsets, so their lag cannot
   *     be judged
   */
  public record Listing(SortedSet<String> withOffsets, SortedSet<String> shareGroups) {}

  /**
   * @param byGroup a group that could not be read is absent
   * @param problems why, a sentence for each cause
   */
  public record Answers<T>(Map<String, T> byGroup, List<String> problems) {
    /** For a caller that cannot go on unless every group was read. */
    public Map<String, T> all() {
      if (!problems.isEmpty()) {
        throw new FailureException(problems.get(0));
      }
      return byGroup;
    }
  }

  public Listing list() {
    Listing listing = new Listing(new TreeSet<>(), new TreeSet<>());
    for (GroupListing group :
        admin.get(admin.client().listGroups().all(), "list the consumer groups")) {
      if (group.type().orElse(GroupType.CLASSIC) == GroupType.SHARE) {
        listing.shareGroups().add(group.groupId());
      } else if (Set.of("", "consumer", "streams").contains(group.protocol())) {
        listing.withOffsets().add(group.groupId());
      }
    }
    return listing;
  }

  /** Each group's committed offsets, by topic and partition. One that does not exist has none. */
  public Answers<Map<String, Map<Integer, Long>>> commits(Collection<String> groups) {
    Map<String, Throwable> failures = new TreeMap<>();
    Map<String, Map<String, Map<Integer, Long>>> commits =
        inBatches(groups, this::fetchOffsets, KafkaGroups::byTopic, failures);
    return new Answers<>(commits, problems(failures, "read the offsets of "));
  }

  /** Each group's members. One that does not exist has none. */
  public Answers<GroupMembers> members(Collection<String> groups) {
    Map<String, Throwable> failures = new TreeMap<>();
    Map<String, GroupMembers> members =
        inBatches(
            groups,
            batch -> admin.client().describeConsumerGroups(batch).describedGroups(),
            KafkaGroups::ofConsumers,
            failures);
    // To that request, a Streams group of the new protocol does not exist.
    members.putAll(
        inBatches(
            takeNotFound(failures),
            batch -> admin.client().describeStreamsGroups(batch).describedGroups(),
            KafkaGroups::ofStreams,
            failures));
    takeNotFound(failures).forEach(group -> members.put(group, GroupMembers.NONE));
    return new Answers<>(members, problems(failures, "describe "));
  }

  private Map<String, KafkaFuture<Map<TopicPartition, OffsetAndMetadata>>> fetchOffsets(
      List<String> groups) {
    ListConsumerGroupOffsetsResult result =
        admin
            .client()
            .listConsumerGroupOffsets(
                groups.stream()
                    .collect(Collectors.toMap(g -> g, g -> new ListConsumerGroupOffsetsSpec())));
    return groups.stream().collect(Collectors.toMap(g -> g, result::partitionsToOffsetAndMetadata));
  }

  private static <A, T> Map<String, T> inBatches(
      Collection<String> groups,
      Function<List<String>, Map<String, KafkaFuture<A>>> ask,
      Function<A, T> convert,
      Map<String, Throwable> failures) {
    List<String> all = groups.stream().distinct().toList();
    Map<String, T> answers = new TreeMap<>();
    for (int from = 0; from < all.size(); from += BATCH) {
      ask.apply(all.subList(from, Math.min(all.size(), from + BATCH)))
          .forEach(
              (group, answer) -> {
                try {
                  answers.put(group, convert.apply(answer.get()));
                } catch (ExecutionException e) {
                  failures.put(group, requireNonNull(e.getCause()));
                } catch (InterruptedException e) {
                  throw new InterruptException(e);
                }
              });
    }
    return answers;
  }

  private static List<String> takeNotFound(Map<String, Throwable> failures) {
    List<String> groups =
        failures.entrySet().stream()
            .filter(
                failure ->
                    failure.getValue() instanceof GroupIdNotFoundException
                        || failure.getValue() instanceof UnsupportedVersionException)
            .map(Map.Entry::getKey)
            .toList();
    groups.forEach(failures::remove);
    return groups;
  }

  private List<String> problems(Map<String, Throwable> failures, String doing) {
    Map<Class<?>, List<String>> byCause = new LinkedHashMap<>();
    failures.forEach(
        (group, cause) ->
            byCause.computeIfAbsent(cause.getClass(), unused -> new ArrayList<>()).add(group));
    return byCause.values().stream()
        .map(groups -> problem(requireNonNull(failures.get(groups.get(0))), doing + named(groups)))
        .toList();
  }

  private String problem(Throwable cause, String doing) {
    KafkaAccess access = admin.access();
    return cause instanceof TimeoutException
        ? "Cannot %s at %s: the group coordinator did not answer within %s. If the brokers are up and merely slow, raise default.api.timeout.ms in --kafka-config."
            .formatted(doing, access.servers(), Words.span(access.timeout()))
        : String.valueOf(KafkaErrors.explain(cause, access, doing).getMessage());
  }

  private static String named(List<String> groups) {
    return "group "
        + groups.get(0)
        + (groups.size() == 1 ? "" : " and " + Words.count(groups.size() - 1, "other"));
  }

  private static Map<String, Map<Integer, Long>> byTopic(
      Map<TopicPartition, OffsetAndMetadata> offsets) {
    Map<String, Map<Integer, Long>> commits = new HashMap<>();
    offsets.forEach(
        (partition, commit) -> {
          if (commit != null) {
            commits
                .computeIfAbsent(partition.topic(), unused -> new HashMap<>())
                .put(partition.partition(), commit.offset());
          }
        });
    return commits;
  }

  private static GroupMembers ofConsumers(ConsumerGroupDescription group) {
    Protocol classic = group.isSimpleConsumerGroup() ? Protocol.SIMPLE : Protocol.CLASSIC;
    return new GroupMembers(
        group.type() == GroupType.CONSUMER ? Protocol.CONSUMER : classic,
        group.partitionAssignor(),
        REBALANCING.contains(group.groupState()),
        group.members().stream()
            .map(
                member ->
                    new Member(
                        member.consumerId(),
                        member.clientId(),
                        member.groupInstanceId().orElse(null),
                        host(member.host()),
                        sorted(member.assignment().topicPartitions().stream())))
            .sorted(Comparator.comparing(Member::id))
            .toList());
  }

  private static GroupMembers ofStreams(StreamsGroupDescription group) {
    return new GroupMembers(
        Protocol.STREAMS,
        "",
        REBALANCING.contains(group.groupState()),
        group.members().stream()
            .map(
                member ->
                    new Member(
                        member.memberId(),
                        member.clientId(),
                        member.instanceId().orElse(null),
                        host(member.clientHost()),
                        sorted(
                            member.assignment().activeTasks().stream()
                                .flatMap(tasks -> inputs(group, tasks)))))
            .sorted(Comparator.comparing(Member::id))
            .toList());
  }

  /** A task reads the same partition of each topic that its subtopology has as a source. */
  private static Stream<TopicPartition> inputs(StreamsGroupDescription group, TaskIds tasks) {
    return group.subtopologies().stream()
        .filter(subtopology -> subtopology.subtopologyId().equals(tasks.subtopologyId()))
        .flatMap(
            subtopology ->
                Stream.concat(
                    subtopology.sourceTopics().stream(),
                    subtopology.repartitionSourceTopics().keySet().stream()))
        .flatMap(topic -> tasks.partitions().stream().map(p -> new TopicPartition(topic, p)));
  }

  private static SortedMap<String, List<Integer>> sorted(Stream<TopicPartition> partitions) {
    return partitions
        .sorted(Comparator.comparingInt(TopicPartition::partition))
        .collect(
            Collectors.groupingBy(
                TopicPartition::topic,
                TreeMap::new,
                Collectors.mapping(TopicPartition::partition, Collectors.toList())));
  }

  /** The brokers print an address as Java does: after its name, if any, and a slash. */
  private static String host(String address) {
    return address.substring(address.indexOf('/') + 1);
  }
}
