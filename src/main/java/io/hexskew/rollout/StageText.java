package io.hexskew.rollout;

import io.hexskew.model.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A rollout's stages in words. */
final class StageText {
  private static final int MOST_NAMED = 12;

  private StageText() {}

  /** A line for each stage from {@code first} on. */
  static String of(List<Stage> stages, int first) {
    return IntStream.range(first, stages.size())
        .mapToObj(index -> line(stages, index))
        .collect(Collectors.joining("\n"));
  }

  static String line(List<Stage> stages, int index) {
    Stage stage = stages.get(index);
    int switches = stage.made() - (index == 0 ? 0 : stages.get(index - 1).made());
    String what =
        stage.givers().isEmpty()
            ? "only keys that the sample missed"
            : "about %s of the records from %s to %s, for a ratio near %s"
                .formatted(
                    Words.percent(stage.share()),
                    partitions(stage.givers()),
                    partitions(stage.takers()),
                    Words.decimal(stage.ratio(), 2));
    return "Stage %d of %d moves %s, in %d switch%s."
        .formatted(index + 1, stages.size(), what, switches, switches == 1 ? "" : "es");
  }

  private static String partitions(Set<Integer> numbers) {
    return numbers.size() > MOST_NAMED
        ? Words.count(numbers.size(), "partition")
        : numbers.stream()
            .map(String::valueOf)
            .collect(
                Collectors.joining(", ", numbers.size() == 1 ? "partition " : "partitions ", ""));
  }
}
