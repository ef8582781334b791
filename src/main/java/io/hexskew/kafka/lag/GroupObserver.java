package io.hexskew.kafka.lag;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaGroups;
import io.hexskew.lag.LagMonitor;
import io.hexskew.lag.LagRule;
import io.hexskew.launch.spec.GroupSubscription;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupView;
import io.hexskew.model.Tumbling;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Looks at consumer groups for a command that ends: at all of them, unless some are chosen. Each
 * look is a sample, and the diagnoses follow from all samples so far.
 */
public final class GroupObserver {
  private static final long INTERVAL = 1_000;
  private static final long TICK = 50;

  private static final Comparator<GroupDiagnosis> WORST_FIRST =
      Comparator.comparing(GroupDiagnosis::finding)
          .thenComparingDouble(group -> -Objects.requireNonNullElse(group.seconds(), 0.0))
          .thenComparing(GroupDiagnosis::group);

  /**
   * @param groups the worst first
   * @param problems what the latest sample could not look up, a sentence each
   */
  public record Look(Instant at, List<GroupView> groups, List<String> problems) {}

  private final KafkaAdmin admin;
  private final List<GroupSubscription> subscriptions;
  private final Function<String, GroupSubscription> byTopic;
  private final Clock clock;
  private final LagMonitor monitor = new LagMonitor();
  private final Set<String> problems = new LinkedHashSet<>();
  private final LagReader reader;
  private KafkaGroups.@Nullable Listing chosen;

  public GroupObserver(KafkaAdmin admin, GroupSubscription groups, Clock clock) {
    this(admin, List.of(groups), topic -> groups, clock);
  }

  public GroupObserver(KafkaAdmin admin, OptionsByTopic options, Clock clock) {
    this(
        admin,
        options.all().stream().map(TopicSpec::groups).toList(),
        topic -> options.of(topic).groups(),
        clock);
  }

  /** {@code byTopic} gives one of the {@code subscriptions}. */
  public GroupObserver(
      KafkaAdmin admin,
      List<GroupSubscription> subscriptions,
      Function<String, GroupSubscription> byTopic,
      Clock clock) {
    this.admin = admin;
    this.subscriptions = subscriptions.stream().map(GroupSubscription::orAll).toList();
    this.byTopic = byTopic.andThen(GroupSubscription::orAll);
    this.clock = clock;
    reader = new LagReader(admin, clock, problems::add);
  }

  public Look look() {
    problems.clear();
    KafkaGroups.Listing groups = chosen();
    LagReader.Commits commits = reader.commits(groups.withOffsets());
    Map<String, LagRule> rules = new HashMap<>();
    TopicGroups.reading(groups.withOffsets(), commits, monitor)
        .forEach((topic, readers) -> rules.put(topic, rule(topic, readers)));
    List<GroupView> views = new ArrayList<>();
    for (GroupView view :
        reader.round(monitor, groups.withOffsets(), commits, rules, Set.of()).groups().values()) {
      GroupView shown =
          new GroupView(
              view.diagnosis(),
              wanted(view, view.lag()),
              wanted(view, view.behind()),
              view.membership(),
              view.capacity());
      if (!shown.lag().isEmpty() || (view.lag().isEmpty() && deservesMention(view, commits))) {
        views.add(shown);
      }
    }
    groups.shareGroups().forEach(group -> views.add(ofShareGroup(group)));
    views.sort(Comparator.comparing(GroupView::diagnosis, WORST_FIRST));
    return new Look(clock.instant(), List.copyOf(views), List.copyOf(problems));
  }

  /** Looks every second, at least once, and a last time when it is done. */
  public Look lookUntil(BooleanSupplier done) {
    long due = clock.millis();
    while (!done.getAsBoolean()) {
      if (clock.millis() >= due) {
        due = clock.millis() + INTERVAL;
        Look unused = look();
      }
      try {
        Thread.sleep(TICK);
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
    return look();
  }

  /** The offsets by which each partition of a group's topic has grown during the looks. */
  public long[] arrivals(String topic) {
    return monitor.arrivals(topic);
  }

  private KafkaGroups.Listing chosen() {
    if (chosen != null) {
      return chosen;
    }
    KafkaGroups.Listing listed = reader.attempt(new KafkaGroups(admin)::list).orElse(null);
    SortedSet<String> withOffsets = new TreeSet<>(listed == null ? Set.of() : listed.withOffsets());
    SortedSet<String> shareGroups = new TreeSet<>(listed == null ? Set.of() : listed.shareGroups());
    subscriptions.forEach(wanted -> withOffsets.addAll(wanted.named()));
    withOffsets.removeAll(shareGroups);
    for (Set<String> groups : List.of(withOffsets, shareGroups)) {
      groups.removeIf(group -> subscriptions.stream().noneMatch(wanted -> wanted.includes(group)));
    }
    KafkaGroups.Listing groups = new KafkaGroups.Listing(withOffsets, shareGroups);
    chosen = listed == null ? null : groups;
    return groups;
  }

  /** These looks have no windows, so a rule's spans follow from its threshold alone. */
  private LagRule rule(String topic, SortedSet<String> groups) {
    long threshold = byTopic.apply(topic).lagThreshold().toMillis();
    return new LagRule(List.copyOf(groups), threshold, new Tumbling(5 * threshold));
  }

  private <T> SortedMap<String, T> wanted(GroupView view, SortedMap<String, T> topics) {
    SortedMap<String, T> wanted = new TreeMap<>(topics);
    wanted.keySet().removeIf(topic -> !byTopic.apply(topic).includes(view.group()));
    return wanted;
  }

  /** A group with neither a commit nor a member is gone, or as good as. */
  private boolean deservesMention(GroupView view, LagReader.Commits commits) {
    return !commits.byGroup().containsKey(view.group())
        || (view.membership() != null && !view.membership().members().isEmpty())
        || subscriptions.stream().anyMatch(wanted -> wanted.named().contains(view.group()));
  }

  private static GroupView ofShareGroup(String group) {
    String summary =
        group
            + " cannot be judged. It is a share group, which commits no offsets; kafka-share-groups.sh --describe shows its lag.";
    return new GroupView(
        GroupDiagnosis.unknown(group, summary), new TreeMap<>(), new TreeMap<>(), null, null);
  }
}
