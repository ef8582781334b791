package io.hexskew.rollout;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The clients that have answered one rollout, and which of them a step still waits for. */
final class Roster {
  /** For clocks that run at slightly different rates, and a request that is on its way. */
  private static final long MARGIN_MILLIS = 2_000;

  private final Map<String, Answer> latest = new TreeMap<>();

  /** Silent for so long that they are dead or hold moving keys. An answer brings one back. */
  private final Set<String> givenUp = new HashSet<>();

  private final Set<String> everyGroup = ConcurrentHashMap.newKeySet();

  /** An answer that was retried may arrive after a newer one. */
  void add(Answer answer) {
    if (answer.group != null) {
      everyGroup.add(answer.group);
    }
    Answer known = latest.get(answer.client);
    if (known == null
        || (!known.left
            && (answer.epoch > known.epoch
                || (answer.epoch == known.epoch && (answer.drained || !known.drained))))) {
      latest.put(answer.client, answer);
      givenUp.remove(answer.client);
    }
  }

  /**
   * The clients that have yet to acknowledge a step which was published so long ago. After its
   * timeout a client's lease has run out and its sends have expired, so it is not waited for,
   * unless it never learned which keys to hold.
   */
  List<Answer> awaited(Phase phase, long epoch, Duration waited) {
    List<Answer> awaited = new ArrayList<>();
    for (Answer answer : present().toList()) {
      if (phase.isAcknowledgedBy(answer, epoch)) {
        continue;
      }
      if (!answer.guarded || waited.toMillis() <= answer.timeoutMillis + MARGIN_MILLIS) {
        awaited.add(answer);
      } else if (answer.epoch < epoch) {
        giveUp(answer);
      }
    }
    return awaited;
  }

  void giveUp(Answer answer) {
    givenUp.add(answer.client);
  }

  boolean knows(String client) {
    return latest.containsKey(client);
  }

  List<Answer> producers() {
    return present().filter(answer -> answer.group == null).toList();
  }

  List<Answer> membersOf(String group) {
    return present().filter(answer -> group.equals(answer.group)).toList();
  }

  /** Also of members that have fallen silent. */
  Set<String> memberIds(String group) {
    return latest.values().stream()
        .filter(answer -> group.equals(answer.group))
        .map(answer -> answer.member)
        .collect(Collectors.toSet());
  }

  /** Also those whose members have all gone. Any thread may ask. */
  Set<String> everyGroup() {
    return Set.copyOf(everyGroup);
  }

  /** The groups that have members with the wrapper. */
  Set<String> groups() {
    return present()
        .map(answer -> answer.group)
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** By partition, the offset that the log must reach to show every acknowledged record. */
  Map<Integer, Long> written() {
    Map<Integer, Long> ends = new HashMap<>();
    latest.values().forEach(a -> a.written.forEach((p, end) -> ends.merge(p, end, Math::max)));
    return ends;
  }

  /** After this long, no client can still act on a record from before. */
  Duration longestTimeout() {
    long longest = present().mapToLong(a -> a.timeoutMillis).max().orElse(Call.LEASE_MILLIS);
    return Duration.ofMillis(longest + MARGIN_MILLIS);
  }

  /** A client as its owners know it. */
  static String name(String client) {
    return client.substring(0, Math.max(0, client.lastIndexOf('/')));
  }

  private Stream<Answer> present() {
    return latest.values().stream().filter(a -> !a.left && !givenUp.contains(a.client));
  }
}
