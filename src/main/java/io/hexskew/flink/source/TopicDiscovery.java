package io.hexskew.flink.source;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.preflight.PlacementWatch;
import io.hexskew.preflight.Preflight;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds a live job's topics, and checks those that it does not read yet. Its calls block. */
interface TopicDiscovery extends AutoCloseable {

  /**
   * {@code topics} are all that the job should judge now; {@code checked} are the new ones among
   * them; {@code placed} is what new samples showed of the others.
   */
  record Found(Set<String> topics, Preflight checked, List<PlacementWatch.Update> placed) {}

  Found discover(Set<String> known, Instant now);

  @Override
  default void close() {}

  /** Connects once there is something to ask. */
  final class InKafka implements TopicDiscovery {
    private final KafkaInput input;
    private final PlacementWatch placements;
    private volatile @Nullable KafkaAdmin admin;
    private Set<String> lastFound = Set.of();

    InKafka(KafkaInput input) {
      this.input = input;
      placements = new PlacementWatch(input);
    }

    @Override
    public Found discover(Set<String> known, Instant now) {
      TopicSubscription subscription = input.topics();
      SortedSet<String> topics = new TreeSet<>(subscription.resolve(() -> admin().topics()));
      if (!topics.containsAll(lastFound)) {
        admin().forgetTopics();
      }
      lastFound = topics;
      SortedSet<String> unknown = new TreeSet<>(topics);
      unknown.removeAll(known);
      return new Found(
          topics,
          unknown.isEmpty() ? Preflight.none() : Preflight.of(admin(), input, unknown, now),
          placements.look(this::admin, known, now.toEpochMilli()));
    }

    @Override
    public void close() {
      KafkaAdmin open = admin;
      if (open != null) {
        open.close();
      }
    }

    private KafkaAdmin admin() {
      KafkaAdmin open = admin;
      if (open == null) {
        open = KafkaAdmin.connect(input.access());
        admin = open;
      }
      return open;
    }
  }
}
