package io.hexskew.cli.text;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.KeyOptions;
import io.hexskew.inspect.Inspection;
import io.hexskew.inspect.Inspection.Explained;
import io.hexskew.key.CellFields;
import io.hexskew.key.Shown;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope.Keying;
import io.hexskew.model.Words;
import io.hexskew.skew.PlacingWords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The advice and options that an inspection suggests.
 *
 * @param notes conclusions, a sentence or two each
 * @param watch the command to run next, quoted for a shell
 */
public record InspectAdvice(List<String> notes, String watch) {
  /** A longer grace delays every alert by more than most would accept unasked. */
  private static final Duration LONGEST_GRACE = Duration.ofMinutes(15);

  /** In fair shares. */
  private static final double TOO_BUSY = 2;

  /**
   * Draws the conclusions.
   *
   * @param connection the flags that reached the cluster
   * @param given how the user said to read the topic
   */
  public static InspectAdvice on(
      Inspection found, List<String> connection, DecodingConfig given, Duration grace) {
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
    keys(found, notes, words);
    if (given.maskKeys()) {
      words.add(KeyOptions.MASK_KEYS.flag());
    }
    values(found, given, notes, words);
    placement(found, notes);
    PlacingWords.split(found.placing()).ifPresent(notes::add);
    disorder(found.timestamps(), grace, notes, words);
    return new InspectAdvice(notes, Shown.shellWords(words));
  }

  private static void keys(Inspection found, List<String> notes, List<String> words) {
    Inspection.Keys keys = found.keys();
    flag(words, KeyOptions.GRID.flag(), keys.grid().equals(Grid.H3.label()) ? null : keys.grid());
    flag(words, KeyOptions.KEY_FIELD.flag(), keys.field());
    if (keys.suggested()) {
      notes.add(
          "The keys look like cells of the "
              + keys.grid()
              + " grid, and the command says so. If they are only ids, leave --grid out.");
    } else if (keys.cellFields().size() > 1) {
      notes.add(
          "A key holds several cells, so it counts as a whole. If the producer places records by one of them, name it with --key-field: "
              + Shown.list(keys.cellFields())
              + ".");
    }
    Placing.Kind kind = found.placing().kind();
    boolean keysPlace = !found.placing().replacesKey() && kind != Placing.Kind.NOTHING;
    if (keysPlace
        && !keys.top().isEmpty()
        && keys.top().get(0).share() * found.partitions() >= TOO_BUSY) {
      notes.add(
          "One key has "
              + Words.percent(keys.top().get(0).share())
              + " of the sample, too much for any one partition. Only another key can spread it.");
    }
    if (keysPlace && found.partitions() > 1 && 2 * keys.missing() > found.sampled()) {
      notes.add(
          keys.missingOnOne() >= Keying.CONVINCING
              ? "The records without a key are on one partition: the producer names it, hashes an empty key, or makes a new round-robin writer for each record."
              : "Most records have no key, so the producer spreads them in batches. If the hot partition moves, the batches are too long.");
    }
  }

  private static void values(
      Inspection found, DecodingConfig given, List<String> notes, List<String> words) {
    Inspection.Values values = found.values();
    CellFields fields = values == null ? given.fields() : values.fields();
    if (values != null && (fields == null || values.readable() == 0)) {
      notes.add(
          found.keys().cells() > 0 && !given.fields().isEmpty()
              ? "The values hold no cell or position where asked, but the keys are cells, so the command leaves those options out."
              : "No cell or position was found, so there will be no map. Skew and its cause need none. "
                  + toFindPositions(values, given));
    } else if (fields != null) {
      flag(words, KeyOptions.VALUE_SCHEMA.flag(), values == null ? null : values.schema());
      flag(words, KeyOptions.CELL_FIELD.flag(), fields.cell());
      flag(words, KeyOptions.LAT_FIELD.flag(), fields.lat());
      flag(words, KeyOptions.LNG_FIELD.flag(), fields.lng());
      flag(words, KeyOptions.RESOLUTION.flag(), fields.resolution());
    }
    if (values != null && values.resolutionChosen()) {
      notes.add(
          "The values hold positions, which have no resolution. --resolution sets the size of the cells on the map.");
    }
    if (values != null && !values.alternatives().isEmpty()) {
      notes.add(
          "The values also hold a place in "
              + String.join(", and in ", values.alternatives())
              + ". Name the one that the map should show.");
    }
  }

  private static String toFindPositions(Inspection.Values values, DecodingConfig given) {
    if (values.problem() != null) {
      return values.problem();
    }
    if (values.encodings().containsKey(Inspection.Values.REGISTERED)) {
      return given.registry() == null
          ? "The values name schemas: inspect again with --schema-registry URL."
          : "The values do not fit the schemas that they name.";
    }
    return values.encodings().containsKey(Inspection.Values.UNKNOWN)
        ? "If the values are Avro or Protobuf, inspect again with their --value-schema."
        : "If the values hold one, name its --cell-field, or --lat-field and --lng-field.";
  }

  private static void placement(Inspection found, List<String> notes) {
    Inspection.Top top = found.top();
    if (top != null && found.placing().kind() == Placing.Kind.GROUP) {
      boolean hot = top.share() * found.partitions() >= TOO_BUSY;
      notes.add(
          "Group \"%s\" writes %s of the records%s."
              .formatted(
                  top.value(), Words.percent(top.share()), hot ? ": it commits too often" : ""));
      return;
    }
    Optional<String> placed = PlacingWords.placement(found.placing(), found.loads());
    placed.ifPresent(notes::add);
    if (placed.isPresent() || found.partitioners().isEmpty() || found.partitions() == 1) {
      return;
    }
    Explained best = found.partitioners().get(0);
    List<String> fitting =
        found.partitioners().stream()
            .filter(each -> each.share() >= Keying.CONVINCING)
            .map(Explained::name)
            .toList();
    if (found.secondPartitioner() != null) {
      notes.add(
          "Clients are mixed: some place keys by "
              + best.name()
              + " and some by "
              + found.secondPartitioner()
              + ". Give all producers one partitioner, or a key's records lose their order.");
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
    if (times.inSeconds() > 0) {
      notes.add(
          "Timestamps are seconds where Kafka expects milliseconds, and are read as seconds. Fix the producer: to the brokers' retention these records date from 1970.");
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
