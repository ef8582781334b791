package io.hexskew.why;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.RecordSample;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.key.Shown;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.model.FailureException;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupView;
import io.hexskew.model.InputException;
import io.hexskew.model.Placing;
import io.hexskew.model.SplitBy;
import io.hexskew.model.Words;
import io.hexskew.placement.PlacementSearch;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Samples the records that wait for groups, between the commit and the end of a partition. */
public final class Backlogs implements AutoCloseable {
  /** More than anybody reads during an outage. A group that is named is always among so few. */
  static final int MOST_BACKLOGS = 20;

  private static final TopicSampler.Size SIZE = new TopicSampler.Size(2_000, 2_000, 8 << 20);

  /** For the other findings, what waits has no bearing on the step. */
  private static final Set<GroupFinding> BY_LOAD =
      Set.of(
          GroupFinding.HOT_PARTITION,
          GroupFinding.UNEVEN_ASSIGNMENT,
          GroupFinding.SLOW_MEMBER,
          GroupFinding.TOO_SLOW,
          GroupFinding.UNKNOWN,
          GroupFinding.CATCHING_UP);

  /** A key with less of a backlog is named in a sentence only where the partition is hot. */
  private static final double NOTABLE = 0.5;

  private final KafkaAccess access;
  private final @Nullable Path clientFile;
  private final Function<String, DecodingConfig> decoding;
  private final Function<String, long[]> arrivals;
  private final PartitionSampler sampler;
  private final SchemaCache schemas = new SchemaCache(Clock.systemUTC());

  /**
   * @param clientFile the user's {@code --kafka-config}
   * @param arrivals by topic, the records that each partition has taken over one span of time
   */
  public Backlogs(
      KafkaAccess access,
      @Nullable Path clientFile,
      Function<String, DecodingConfig> decoding,
      Function<String, long[]> arrivals) {
    this.access = access;
    this.clientFile = clientFile;
    this.decoding = decoding;
    this.arrivals = arrivals;
    sampler = new PartitionSampler(access);
  }

  /** The groups come worst first, and keep their order. */
  public List<GroupAnswer> explain(List<GroupView> groups) {
    List<GroupAnswer> answers = new ArrayList<>();
    int sampled = 0;
    for (GroupView group : groups) {
      GroupDiagnosis found = group.diagnosis();
      if (found.finding() == GroupFinding.STUCK) {
        answers.add(new GroupAnswer(found.saying("This prints the record:"), printRecord(found)));
      } else if (!BY_LOAD.contains(found.finding()) || group.behind().isEmpty()) {
        answers.add(new GroupAnswer(found, null));
      } else if (sampled++ < MOST_BACKLOGS) {
        answers.add(new GroupAnswer(withKeys(group), null));
      } else {
        answers.add(
            new GroupAnswer(
                sayIfHot(found, "Name it with --consumer-group to see the keys of its backlog."),
                null));
      }
    }
    return answers;
  }

  @Override
  public void close() {
    sampler.close();
  }

  private GroupDiagnosis withKeys(GroupView group) {
    GroupDiagnosis found = group.diagnosis();
    String topic = requireNonNull(found.topic());
    int partition = requireNonNull(found.partition());
    long from = requireNonNull(found.offset());
    List<@Nullable Long> unread = requireNonNull(group.lag().get(topic)).records();
    long[] loads = arrivals.apply(topic);
    if (loads[partition] == 0) {
      loads = unread.stream().mapToLong(records -> requireNonNullElse(records, 0L)).toArray();
    }
    OffsetRange backlog =
        new OffsetRange(partition, from, from + requireNonNull(unread.get(partition)));
    DecodingConfig config = decoding.apply(topic);
    try {
      RecordSample sample = new TopicSampler(sampler).spread(topic, List.of(backlog), SIZE);
      return described(found, new PlacementSearch(config, schemas).find(sample.records(), loads));
    } catch (InputException | FailureException unreadable) {
      return found.saying("The keys of its backlog are not known. " + unreadable.getMessage());
    }
  }

  private static GroupDiagnosis described(GroupDiagnosis found, PlacementSearch.Result keys) {
    PlacementSearch.Top top = keys.top();
    Placing placing = keys.placing();
    if (top == null) {
      return sayIfHot(
          found,
          placing.kind() == Placing.Kind.NO_KEYS
              ? "The records of its backlog have no keys, so the producers chose that partition."
              : "No key stands out in its backlog; hexskew inspect says how the topic is partitioned.");
    }
    boolean hot = found.finding() == GroupFinding.HOT_PARTITION;
    String place = top.place();
    SplitBy split = placing.splitFor(top.partition());
    GroupDiagnosis keyed = found.withBacklog(top.key(), top.shareOfPartition(), place, split);
    if (!hot && top.shareOfPartition() < NOTABLE) {
      return keyed;
    }
    String what =
        place != null
            ? "Cell " + top.key() + " (" + place + ")"
            : placing.replacesKey()
                ? "Value "
                    + Shown.excerpt(top.key())
                    + " of "
                    + requireNonNull(placing.placedBy()).name()
                : "Key " + Shown.excerpt(top.key());
    keyed =
        keyed.saying(what + " is " + Words.percent(top.shareOfPartition()) + " of that backlog.");
    return sayIfHot(
        keyed,
        split == null
            ? "hexskew scan and plan compare the ways to spread it."
            : "Adding %s to the key would bring the busiest partition to %s its share."
                .formatted(split.name(), Words.times(split.ratio())));
  }

  private static GroupDiagnosis sayIfHot(GroupDiagnosis found, String sentence) {
    return found.finding() == GroupFinding.HOT_PARTITION ? found.saying(sentence) : found;
  }

  /** Given a partition and no group, Kafka's console consumer joins and commits nothing. */
  private String printRecord(GroupDiagnosis stuck) {
    List<String> words =
        new ArrayList<>(
            List.of("kafka-console-consumer.sh", "--bootstrap-server", access.servers()));
    if (clientFile != null) {
      words.addAll(List.of("--consumer.config", clientFile.toString()));
    }
    words.addAll(
        List.of(
            "--topic", requireNonNull(stuck.topic()),
            "--partition", String.valueOf(stuck.partition()),
            "--offset", String.valueOf(stuck.offset()),
            "--max-messages", "1"));
    return Shown.shellWords(words);
  }
}
