package io.hexskew.launch.spec;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Options for the topics whose whole name matches a pattern. */
public record TopicOverride<T>(Pattern topics, T options) implements Serializable {
  /** A topic takes the first override that matches it, and no other. */
  public static <T> Optional<TopicOverride<T>> find(
      List<TopicOverride<T>> overrides, String topic) {
    return overrides.stream().filter(each -> each.topics.matcher(topic).matches()).findFirst();
  }

  /** The same topics with other options. */
  public <U> TopicOverride<U> with(U other) {
    return new TopicOverride<>(topics, other);
  }
}
