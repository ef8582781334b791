package io.hexskew.launch.spec;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** The consumer groups whose lag is judged on a topic, if they have committed to it. */
public record GroupSubscription(List<String> named, List<Pattern> patterns, Duration lagThreshold)
    implements Serializable {
  public static final GroupSubscription NONE =
      new GroupSubscription(List.of(), List.of(), Duration.ZERO);

  private static final Pattern ALL = Pattern.compile(".*", Pattern.DOTALL);

  public boolean isEmpty() {
    return named.isEmpty() && patterns.isEmpty();
  }

  /** Every group, where none is chosen. */
  public GroupSubscription orAll() {
    return isEmpty() ? new GroupSubscription(named, List.of(ALL), lagThreshold) : this;
  }

  public boolean includes(String group) {
    return named.contains(group) || TopicSubscription.matches(patterns, group);
  }
}
