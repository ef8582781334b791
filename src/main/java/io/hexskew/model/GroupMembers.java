package io.hexskew.model;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group's members and their assignment. A group that uses {@code assign()}, as a Flink
 * job's does, has none.
 *
 * @param assignor as the brokers name it, such as {@code range}; empty where there is none
 * @param rebalancing the assignment is changing
 */
public record GroupMembers(
    Protocol protocol, String assignor, boolean rebalancing, List<Member> members) {
  public static final GroupMembers NONE = new GroupMembers(Protocol.SIMPLE, "", false, List.of());

  /** The group's type, as the brokers list it. */
  public enum Protocol {
    /** It has never had a member: its consumers assign their own partitions. */
    SIMPLE,
    CLASSIC,
    CONSUMER,
    STREAMS
  }

  /**
   * @param id the member id, which is new each time that a member joins
   * @param instanceId its {@code group.instance.id}
   * @param partitions what it is assigned, by topic
   */
  public record Member(
      String id,
      String clientId,
      @Nullable String instanceId,
      String host,
      SortedMap<String, List<Integer>> partitions) {

    /** Its instance id, or else its client id. */
    public String name() {
      return instanceId != null ? instanceId : clientId;
    }
  }

  /** Whether this is a Kafka Streams application, on either protocol. */
  public boolean isStreams() {
    return protocol == Protocol.STREAMS || assignor.equals("stream");
  }

  public Optional<Member> holder(String topic, int partition) {
    return members.stream()
        .filter(member -> member.partitions().getOrDefault(topic, List.of()).contains(partition))
        .findFirst();
  }
}
