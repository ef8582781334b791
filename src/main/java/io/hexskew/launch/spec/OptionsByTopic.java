package io.hexskew.launch.spec;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a topic's options: those of the first override that matches it, or else the job's. */
public record OptionsByTopic(TopicSpec defaults, List<Matching> overrides) implements Serializable {

  public record Matching(Pattern topics, TopicSpec options) implements Serializable {}

  public TopicSpec of(String topic) {
    for (Matching override : overrides) {
      if (override.topics().matcher(topic).matches()) {
        return override.options();
      }
    }
    return defaults;
  }

  public List<TopicSpec> all() {
    return Stream.concat(Stream.of(defaults), overrides.stream().map(Matching::options)).toList();
  }

  public boolean live() {
    return defaults.scoring().live();
  }
}
