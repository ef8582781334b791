package io.hexskew.skew;

import io.hexskew.model.Incompleteness;
import io.hexskew.model.Notice;
import io.hexskew.model.Rule;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Known gaps and errors in the counts of windows that are not published yet. */
public record Blindspots(List<Notice.Gap> gaps, List<Notice.Doubt> doubts) {
  public static final Blindspots NONE = new Blindspots(List.of(), List.of());

  Blindspots with(Notice.Gap gap) {
    return new Blindspots(Stream.concat(gaps.stream(), Stream.of(gap)).toList(), doubts);
  }

  /** Doubts about the same span add up, so that the list does not grow with the partitions. */
  Blindspots with(Notice.Doubt doubt) {
    long records =
        doubts.stream().filter(d -> sameSpan(d, doubt)).mapToLong(Notice.Doubt::records).sum();
    return new Blindspots(
        gaps,
        Stream.concat(
                doubts.stream().filter(d -> !sameSpan(d, doubt)),
                Stream.of(new Notice.Doubt(doubt.from(), doubt.to(), records + doubt.records())))
            .toList());
  }

  /** Without those that are over by {@code time}. */
  Blindspots from(long time) {
    return new Blindspots(
        gaps.stream().filter(gap -> gap.to() > time).toList(),
        doubts.stream().filter(doubt -> doubt.to() > time).toList());
  }

  /**
   * Why the window cannot be judged, or null if it can. Doubtful records matter where, spread
   * evenly over their span, they are over half a fair share and the window with them is not thin.
   */
  @Nullable Incompleteness of(long start, long end, long events, int partitions, Rule rule) {
    if (gaps.stream().anyMatch(gap -> gap.from() <= start && start < gap.to())) {
      return Incompleteness.LOST_RECORDS;
    }
    double doubtful = doubts.stream().mapToDouble(doubt -> within(doubt, start, end)).sum();
    boolean matters =
        2 * doubtful * partitions > events && events + doubtful >= rule.minEventsOn(partitions);
    return matters ? Incompleteness.WRONG_CLOCKS : null;
  }

  private static double within(Notice.Doubt doubt, long start, long end) {
    double overlap = (double) Math.min(end, doubt.to()) - Math.max(start, doubt.from());
    return overlap <= 0 ? 0 : doubt.records() * overlap / ((double) doubt.to() - doubt.from());
  }

  private static boolean sameSpan(Notice.Doubt a, Notice.Doubt b) {
    return a.from() == b.from() && a.to() == b.to();
  }
}
