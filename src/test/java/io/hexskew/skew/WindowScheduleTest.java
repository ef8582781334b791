package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.model.CountMode;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

/** Windows are one millisecond long, and the quiet timeout is five of them. */
class WindowScheduleTest {
  private static final int QUIET = 5;
  private static final int END = 100;

  @Test
  void aBackfillRunsFromItsFirstRecordToItsLast() {
    assertThat(published(Set.of(3L, 6L), backfill(), List.of(END))).containsExactly(3L, 4L, 5L, 6L);
  }

  @Test
  void aLongGapIsSkippedOnlyOnceTheTopicIsQuiet() {
    assertThat(published(Set.of(0L, 50L), backfill(), List.of(END)))
        .containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 50L);
  }

  @Test
  void aLiveJobSkipsNothingAfterLaunch() {
    WindowSchedule live =
        new WindowSchedule(new Tumbling(1), scope(null, false), Duration.ofMillis(QUIET), 97);
    assertThat(published(Set.of(), live, List.of(END)))
        .containsExactly(0L, 1L, 2L, 3L, 4L, 96L, 97L, 98L, 99L);
  }

  @Property(seed = "1", tries = 500)
  void whatIsPublishedDoesNotDependOnHowTheClockAdvances(
      @ForAll @Size(max = 12) Set<@LongRange(max = END - 1) Long> filled,
      @ForAll @Size(max = 30) List<@IntRange(max = END) Integer> steps,
      @ForAll boolean open,
      @ForAll boolean live) {
    WindowSchedule calendar =
        new WindowSchedule(
            new Tumbling(1),
            scope(live ? null : Instant.ofEpochMilli(END), open && !live),
            Duration.ofMillis(QUIET),
            live ? 90 : Long.MAX_VALUE);
    List<Long> atOnce = published(filled, calendar, List.of(END));

    assertThat(
            published(
                filled, calendar, Stream.concat(steps.stream().sorted(), Stream.of(END)).toList()))
        .isEqualTo(atOnce);
    assertThat(atOnce).containsAll(filled).isSorted().doesNotHaveDuplicates();
  }

  /** Windows at even times hold enough records to be judged; those at odd times are thin. */
  private static List<Long> published(
      Set<Long> filled, WindowSchedule calendar, List<Integer> clock) {
    Scorer scorer =
        new Scorer("t", new Tumbling(1), Rule.DEFAULT, CountMode.OFFSETS, Placing.UNKNOWN);
    NavigableSet<Long> waiting = new TreeSet<>(filled);
    waiting.add(WindowSchedule.NONE);
    WindowSchedule.Position position = WindowSchedule.Position.startOf(calendar.scope());
    List<Long> published = new ArrayList<>();
    int thin = 0;
    for (int closed : clock) {
      for (long start;
          (start = calendar.due(position, closed, waiting.first(), thin >= QUIET))
              != WindowSchedule.NONE; ) {
        long events = waiting.remove(start) ? 1 : 0;
        LocalAggregator counts = new LocalAggregator();
        counts.slot(start, 0).addUnread(events);
        PartialCounts rows = counts.drain().get(0);
        position = position.after(scorer.score(WindowSummary.of(rows, 1), 1, null, Map.of()));
        thin = events > 0 && start % 2 == 0 ? 0 : thin + 1;
        published.add(start);
      }
    }
    return published;
  }

  private static WindowSchedule backfill() {
    return new WindowSchedule(
        new Tumbling(1),
        scope(Instant.ofEpochMilli(END), true),
        Duration.ofMillis(QUIET),
        Long.MAX_VALUE);
  }

  private static Scope scope(Instant to, boolean open) {
    return new Scope(
        "t",
        Instant.EPOCH,
        to,
        open,
        open,
        List.of(new Scope.Width(Instant.EPOCH, 1)),
        0,
        null,
        Placing.UNKNOWN,
        0,
        List.of());
  }
}
