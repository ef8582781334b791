package io.hexskew.launch.spec;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Options for the topics whose whole name matches a pattern. */
public record TopicOverride<T>(Pattern topics, T options) implements Serializable {
  public static final String HOW_THEY_MATCH =
      "Its pattern must match a whole name, and a topic takes only the first override that does.";

  /** A topic takes the first override that matches it, and no other. */
  public static <T> Optional<TopicOverride<T>> find(
      List<TopicOverride<T>> overrides, String topic) {
    return overrides.stream().filter(each -> each.topics.matcher(topic).matches()).findFirst();
  }

  /** The overrides that none of these topics takes, as after a misspelling. */
  public static <T> List<TopicOverride<T>> unused(
      List<TopicOverride<T>> overrides, List<String> topics) {
    List<TopicOverride<T>> unused = new ArrayList<>(overrides);
    topics.forEach(topic -> find(overrides, topic).ifPresent(unused::remove));
    return unused;
  }

  /** A warning for each of those. */
  public static <T> List<String> warnings(List<TopicOverride<T>> overrides, List<String> topics) {
    return unused(overrides, topics).stream()
        .map(
            override ->
                "Warning: the override for \"%s\" applies to no topic. %s"
                    .formatted(override.topics, HOW_THEY_MATCH))
        .toList();
  }

  /** The same topics with other options. */
  public <U> TopicOverride<U> with(U other) {
    return new TopicOverride<>(topics, other);
  }
}
