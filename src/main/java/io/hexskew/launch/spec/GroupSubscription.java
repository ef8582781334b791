package io.hexskew.launch.spec;

import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The consumer groups whose lag is judged on a topic, if they have committed to it.
 *
 * @param excluded holds back what a pattern would find, never a group that is named
 */
public record GroupSubscription(
    List<String> named, List<Pattern> patterns, List<Pattern> excluded, Duration lagThreshold)
    implements Serializable {
  public static final GroupSubscription NONE =
      new GroupSubscription(List.of(), List.of(), List.of(), Duration.ZERO);

  private static final Pattern ALL = Pattern.compile(".*", Pattern.DOTALL);

  public boolean isEmpty() {
    return named.isEmpty() && patterns.isEmpty();
  }

  public static GroupSubscription of(Collection<String> named, Duration lagThreshold) {
    return new GroupSubscription(List.copyOf(named), List.of(), List.of(), lagThreshold);
  }

  /** Every group, where none is chosen. */
  public GroupSubscription orAll() {
    return isEmpty() ? new GroupSubscription(named, List.of(ALL), excluded, lagThreshold) : this;
  }

  public boolean includes(String group) {
    return named.contains(group)
        || (TopicSubscription.matches(patterns, group)
            && !TopicSubscription.matches(excluded, group));
  }
}
