package io.hexskew.launch.spec;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each topic's options.
 *
 * @param named those of topics that the job names, whose defaults differ from a pattern's
 */
public record OptionsByTopic(
    TopicSpec defaults, List<TopicOverride<TopicSpec>> overrides, Map<String, TopicSpec> named)
    implements Serializable {
  public OptionsByTopic(TopicSpec defaults, List<TopicOverride<TopicSpec>> overrides) {
    this(defaults, overrides, Map.of());
  }

  public TopicSpec of(String topic) {
    TopicSpec spec = named.get(topic);
    if (spec == null) {
      spec = TopicOverride.find(overrides, topic).map(TopicOverride::options).orElse(defaults);
    }
    return spec.forTopic(topic);
  }

  public List<TopicSpec> all() {
    return Stream.of(
            Stream.of(defaults),
            named.values().stream(),
            overrides.stream().map(TopicOverride::options))
        .flatMap(specs -> specs)
        .toList();
  }

  /** A warning for each override that none of these topics takes, as after a misspelling. */
  public List<String> unusedOverrides(Collection<String> topics) {
    Set<TopicOverride<TopicSpec>> used =
        topics.stream()
            .flatMap(topic -> TopicOverride.find(overrides, topic).stream())
            .collect(Collectors.toSet());
    return overrides.stream()
        .filter(override -> !used.contains(override))
        .map(
            override ->
                "Warning: the override for \"%s\" applies to no topic. Its pattern must match a whole name, and a topic takes only the first override that does."
                    .formatted(override.topics()))
        .toList();
  }

  public boolean live() {
    return defaults.scoring().live();
  }
}
