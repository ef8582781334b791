package io.hexskew.rollout;

import io.hexskew.model.Words;
import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.RoutingLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Finds the producers and groups that could not keep order. Those that follow the routing topic
 * answer. Any other producer shows in the log, by records without a mark, and any other consumer
 * among its group's members.
 */
final class RollCall {
  /** A group without members that has read none of the records of this last span is abandoned. */
  static final Duration ABANDONED = Duration.ofHours(1);

  /** Clients look for a routing topic that is new about this often. */
  private static final Duration FIRST_ANSWERS = Duration.ofSeconds(1);

  /** A producer that answers late has left unmarked records, so the log is read once more. */
  private static final int MOST_ROUNDS = 3;

  /** How long a client that has just started may take to answer. */
  private static final Duration JOINING = Duration.ofSeconds(5);

  private static final Duration LOOK_EVERY = Duration.ofMillis(500);

  private final Announcer announcer;
  private final LiveTopic topic;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final Consumer<String> say;
  private final Map<String, Map<Integer, Long>> firstCommits = new TreeMap<>();
  private Duration acknowledging = Duration.ZERO;

  RollCall(
      Announcer announcer,
      LiveTopic topic,
      RolloutConfig config,
      Pacer pacer,
      Consumer<String> say) {
    this.announcer = announcer;
    this.topic = topic;
    this.config = config;
    this.pacer = pacer;
    this.say = say;
  }

  /** Says who is ready, and returns a sentence for each client that is not. */
  List<String> run() throws InterruptedException {
    say.accept("Roll call for " + Words.span(config.rollCall()) + ".");
    topic.readers().groups().forEach(reader -> firstCommits.put(reader.group(), reader.commits()));
    announcer.announce(announcer.routes(), longest());
    Instant begun = pacer.now();
    pacer.sleep(FIRST_ANSWERS);
    announcer.await(Phase.ROLL_CALL);
    acknowledging = Duration.between(begun, pacer.now()).minus(FIRST_ANSWERS);
    List<String> unready = new ArrayList<>();
    for (int round = 1; round <= MOST_ROUNDS; round++) {
      List<String> known = producers();
      unready = silentWriters();
      if (unready.isEmpty() || known.containsAll(producers())) {
        break;
      }
    }
    if (producers().isEmpty()) {
      unready.add("No producer answered.");
    }
    unready.addAll(unready());
    introduce();
    return unready;
  }

  /** How long the slowest producer took to acknowledge. */
  Duration acknowledging() {
    return acknowledging;
  }

  /** The same for clients that may have joined since. A new member gets time to answer. */
  List<String> unready() throws InterruptedException {
    for (Instant limit = pacer.now().plus(JOINING); ; pacer.sleep(LOOK_EVERY)) {
      List<String> unready = unreadyNow();
      if (unready.isEmpty() || config.allowReorder() || pacer.hasPassed(limit)) {
        return unready;
      }
    }
  }

  List<String> unreadyNow() {
    LiveTopic.Readers readers = topic.readers();
    announcer.listen();
    List<String> unready = new ArrayList<>(readers.problems());
    Map<String, List<String>> byProblem = new TreeMap<>();
    for (Answer producer : announcer.roster().producers()) {
      if (producer.problem != null) {
        byProblem
            .computeIfAbsent(producer.problem, unused -> new ArrayList<>())
            .add(Roster.name(producer.client));
      }
    }
    byProblem.forEach(
        (problem, names) ->
            unready.add("Producer %s %s.".formatted(RolloutText.some(names), problem)));
    for (LiveTopic.Reader reader : readers.groups()) {
      if (isRunning(reader) && !isOrdered(reader)) {
        unready.add(RolloutText.unordered(reader.group(), silentMembers(reader), config));
      }
    }
    return unready;
  }

  /** Reads all that is written during the roll call, since one writer's share may be tiny. */
  private List<String> silentWriters() throws InterruptedException {
    Map<Integer, Long> from = announcer.ends();
    pacer.sleep(config.rollCall());
    Set<String> marks = new TreeSet<>();
    Map<Integer, Long> firstUnmarked = new TreeMap<>();
    long[] unmarked = {0};
    topic.scan(
        from,
        topic.ends(),
        record -> {
          if (record.key() != null && record.producer() != null) {
            marks.add(record.producer());
          } else if (record.key() != null) {
            unmarked[0]++;
            firstUnmarked.putIfAbsent(record.partition(), record.offset());
          }
        });
    announcer.await(Phase.ROLL_CALL);
    // One that has just started marks its records a moment before it answers.
    Instant limit = pacer.now().plus(JOINING);
    while (!marks.stream().allMatch(announcer.roster()::knows) && !pacer.hasPassed(limit)) {
      pacer.sleep(LOOK_EVERY);
      announcer.await(Phase.ROLL_CALL);
    }
    marks.removeIf(announcer.roster()::knows);

    List<String> silent = new ArrayList<>();
    firstUnmarked.entrySet().stream()
        .findFirst()
        .ifPresent(
            first ->
                silent.add(
                    "%s came from a producer without the interceptor, or one that does not follow %s, such as offset %d of partition %d."
                        .formatted(
                            Words.count(unmarked[0], "record"),
                            config.routingTopic(),
                            first.getValue(),
                            first.getKey())));
    if (!marks.isEmpty()) {
      silent.add(
          "Producer %s writes and does not answer. It needs Write on topic %s."
              .formatted(
                  RolloutText.some(marks.stream().map(Roster::name).toList()),
                  RoutingLog.answerTopic(config.routingTopic())));
    }
    return silent;
  }

  private void introduce() {
    List<String> ready =
        announcer.roster().producers().stream()
            .filter(producer -> producer.problem == null)
            .map(producer -> Roster.name(producer.client))
            .toList();
    if (!ready.isEmpty()) {
      say.accept(
          "Ready: %s, %s."
              .formatted(Words.count(ready.size(), "producer"), RolloutText.some(ready)));
    }
    List<LiveTopic.Reader> readers = topic.readers().groups();
    if (readers.isEmpty()) {
      say.accept("No group that this login may describe reads " + topic.name() + ".");
    }
    for (LiveTopic.Reader reader : readers) {
      if (isOrdered(reader)) {
        say.accept("Ready: group " + reader.group() + ", with OrderedConsumer in every member.");
      } else if (!isRunning(reader)) {
        say.accept(
            "Group %s has no members and has read nothing of the last %s. It counts as abandoned unless --consumer-group names it."
                .formatted(reader.group(), Words.span(ABANDONED)));
      }
    }
  }

  /** A Flink job has commits and no members, and so has an application that is being restarted. */
  private boolean isRunning(LiveTopic.Reader reader) {
    if (!reader.members().isEmpty()
        || config.groups().contains(reader.group())
        || !reader.commits().equals(firstCommits.get(reader.group()))) {
      return true;
    }
    Map<Integer, Long> lately = topic.offsetsAt(pacer.now().minus(ABANDONED));
    return reader.commits().entrySet().stream()
        .anyMatch(commit -> commit.getValue() > lately.getOrDefault(commit.getKey(), 0L));
  }

  /** Consumers that assign themselves partitions are no members, and must cover the topic. */
  private boolean isOrdered(LiveTopic.Reader reader) {
    if (!reader.members().isEmpty()) {
      return silentMembers(reader).isEmpty();
    }
    Set<Integer> covered = new HashSet<>();
    announcer.roster().membersOf(reader.group()).forEach(a -> covered.addAll(a.partitions));
    return covered.containsAll(topic.ends().keySet());
  }

  /** One that has answered and then lost the routing topic holds its partitions by itself. */
  private List<String> silentMembers(LiveTopic.Reader reader) {
    Set<String> answered = announcer.roster().memberIds(reader.group());
    return reader.members().stream()
        .filter(member -> !answered.contains(member.id()))
        .map(member -> member.name() + " on " + member.host())
        .toList();
  }

  private List<String> producers() {
    return announcer.roster().producers().stream().map(answer -> answer.client).toList();
  }

  /** No roll call, with the estimate of the holds after it, takes as long. */
  private Duration longest() {
    return config.rollCall().plus(config.patience()).plus(JOINING).multipliedBy(2L * MOST_ROUNDS);
  }
}
