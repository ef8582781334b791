package io.hexskew.launch.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The topics that a job judges.
 *
 * @param excluded leaves out topics that a pattern finds, never one that is named
 * @param outputs the topics that the job writes
 */
public record TopicSubscription(
    List<String> named, List<Pattern> patterns, List<Pattern> excluded, Set<String> outputs)
    implements Serializable {

  /** Brokers, registries and managed services start theirs with an underscore. */
  private static final Pattern INTERNAL = Pattern.compile("_.*|hexskew-.*");

  public static TopicSubscription of(String... named) {
    return new TopicSubscription(List.of(named), List.of(), List.of(), Set.of());
  }

  public boolean includes(String topic) {
    return isNamed(topic)
        || (matches(patterns, topic)
            && !matches(excluded, topic)
            && !outputs.contains(topic)
            && !INTERNAL.matcher(topic).matches());
  }

  /** The named topics, and then those that a pattern finds among the cluster's. */
  public List<String> resolve(Supplier<Collection<String>> cluster) {
    Stream<String> found =
        patterns.isEmpty() ? Stream.of() : cluster.get().stream().filter(this::includes);
    return Stream.concat(named.stream(), found).distinct().toList();
  }

  /** The names and the patterns, as they were typed. */
  public List<String> terms() {
    return Stream.concat(named.stream(), patterns.stream().map(Pattern::pattern)).toList();
  }

  /** Tells this job from others on a cluster, given that no two watch one topic. */
  public String label() {
    return named.isEmpty()
        ? UUID.nameUUIDFromBytes((patterns + " " + excluded).getBytes(UTF_8)).toString()
        : Collections.min(named);
  }

  public boolean isNamed(String topic) {
    return named.contains(topic);
  }

  /** With nothing else to judge, what is wrong with the topic is wrong with the job. */
  public boolean isOneNamedTopic() {
    return named.size() == 1 && patterns.isEmpty();
  }

  static boolean matches(List<Pattern> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }
}
