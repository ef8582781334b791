package io.hexskew.launch.spec;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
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

  public boolean live() {
    return defaults.scoring().live();
  }
}
