package io.hexskew.cli.text;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.KeyOptions;
import io.hexskew.inspect.Inspection;
import io.hexskew.inspect.Inspection.Explained;
import io.hexskew.key.CellFields;
import io.hexskew.key.Shown;
import io.hexskew.model.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What follows from an inspection.
 *
 * @param notes conclusions, a sentence or two each
 * @param watch the command to run next, quoted for a shell
 */
public record InspectAdvice(List<String> notes, String watch) {
  /** A longer grace delays every alert by more than most would accept unasked. */
  private static final Duration LONGEST_GRACE = Duration.ofMinutes(15);

  /**
   * Draws the conclusions.
   *
   * @param connection the flags that reached the cluster
   * @param given the fields that the user named
   */
  public static InspectAdvice on(
      Inspection found, List<String> connection, CellFields given, Duration grace) {
    List<String> notes = new ArrayList<>();
    List<String> words = new ArrayList<>(List.of("hexskew", "watch"));
    words.addAll(connection);
    flag(words, KafkaOptions.TOPIC.flag(), found.topic());
    if (!found.complete()) {
      notes.add(
          "The sample was cut short by its limit of time or size, so some partitions may be missing from it.");
    } else if (found.sampled() == 0) {
      notes.add("The topic holds no records, so nothing can be said about its keys yet.");
    }
    cells(found, given, notes, words);
    placement(found, notes);
    disorder(found.timestamps(), grace, notes, words);
    return new InspectAdvice(
        notes, words.stream().map(Shown::shellWord).collect(Collectors.joining(" ")));
  }

  private static void cells(
      Inspection found, CellFields given, List<String> notes, List<String> words) {
    Inspection.Values values = found.values();
    CellFields fields = values == null ? given : values.fields();
    if (values != null && (fields == null || values.readable() == 0)) {
      notes.add(
          found.keys().cells() > 0 && !given.isEmpty()
              ? "The values hold no cell or position where asked, but the keys are cells, so the command leaves those options out."
              : "No cell or position was found in most records, so they will count as unkeyed: skew is still scored, but not placed on the map."
                  + " If the values are JSON, name their --cell-field, or --lat-field and --lng-field.");
    } else if (fields != null) {
      flag(words, KeyOptions.CELL_FIELD.flag(), fields.cell());
      flag(words, KeyOptions.LAT_FIELD.flag(), fields.lat());
      flag(words, KeyOptions.LNG_FIELD.flag(), fields.lng());
      flag(words, KeyOptions.RESOLUTION.flag(), fields.resolution());
    }
    if (values != null && values.resolutionChosen()) {
      notes.add(
          "The values hold positions, which have no resolution. Change --resolution to the one that the producer shards by.");
    }
    if (values != null && !values.alternatives().isEmpty()) {
      notes.add(
          "The values also hold a place in "
              + String.join(", and in ", values.alternatives())
              + ". Use the one that the producer shards by.");
    }
  }

  private static void placement(Inspection found, List<String> notes) {
    if (found.partitioners().isEmpty() || found.partitions() == 1) {
      return;
    }
    Explained best = found.partitioners().get(0);
    List<String> fitting =
        found.partitioners().stream()
            .filter(each -> each.share() >= Inspection.CONVINCING)
            .map(Explained::name)
            .toList();
    if (found.secondPartitioner() != null) {
      notes.add(
          "Clients are mixed: some place keys by "
              + best.name()
              + " and some by "
              + found.secondPartitioner()
              + ". Give all producers one partitioner, or a cell's records lose their order.");
    } else if (fitting.size() == 1) {
      notes.add("Records are placed by " + best.name() + ".");
    } else if (!fitting.isEmpty()) {
      notes.add(
          "The sample has too few distinct keys to tell " + String.join(" from ", fitting) + ".");
    } else {
      notes.add(
          "No known partitioner explains the placement. The producer may have its own, or partitions were added lately.");
    }
    long sameKey = found.splitCells().sameKey();
    if (found.secondPartitioner() == null && sameKey > 0) {
      notes.add(
          "For "
              + Words.count(sameKey, "cell")
              + ", the same key is on several partitions: clients are mixed, the partition count changed, or a routing table spreads them.");
    }
  }

  private static void disorder(
      Inspection.Timestamps times, Duration grace, List<String> notes, List<String> words) {
    Duration disorder = times.p99Disorder();
    if (disorder.compareTo(LONGEST_GRACE) > 0) {
      notes.add(
          "Over 1% of records are more than "
              + Words.span(LONGEST_GRACE)
              + " out of order. Unless --grace covers that, they count as late, in a later window.");
    } else if (disorder.compareTo(grace) > 0) {
      notes.add(
          "Over 1% of records are further out of order than the grace of "
              + Words.span(grace)
              + ", so the command allows more.");
      flag(
          words,
          CountOptions.GRACE.flag(),
          disorder.plusMinutes(1).minusMillis(1).toMinutes() + "m");
    }
    if (times.missing() + times.ahead() > 0) {
      notes.add("Some timestamps are missing or far ahead. Check the producers' clocks.");
    }
  }

  /** Joined by "=" where the value could be taken for a flag. */
  public static void flag(List<String> words, String flag, @Nullable Object value) {
    if (value != null) {
      String text = value.toString();
      words.addAll(text.startsWith("-") ? List.of(flag + "=" + text) : List.of(flag, text));
    }
  }
}
