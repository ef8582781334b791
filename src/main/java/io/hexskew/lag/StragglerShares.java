package io.hexskew.lag;

import io.hexskew.model.Tumbling;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For how much of a window each partition straggled, and at least one did. Time in which that was
 * not known counts for neither side.
 *
 * @param before {@code any} of the previous window
 */
record StragglerShares(long window, List<Time> partitions, Time any, Time before) {
  static final StragglerShares NONE = new StragglerShares(0, List.of(), Time.NONE, Time.NONE);

  record Time(long known, long straggled) {
    static final Time NONE = new Time(0, 0);

    Time plus(long span, @Nullable Boolean straggling) {
      return straggling == null
          ? this
          : new Time(known + span, straggled + (straggling ? span : 0));
    }

    /** A glimpse must not stand for a window, so half of it has to be known. */
    @Nullable Double share(Tumbling windows) {
      return 2 * known < windows.size() ? null : Double.valueOf((double) straggled / known);
    }
  }

  /** These shares if {@code now} is in their window, or else those of a new one. */
  StragglerShares at(long now, Tumbling windows) {
    long start = windows.start(now);
    if (start == window) {
      return this;
    }
    return new StragglerShares(
        start, List.of(), Time.NONE, start - window == windows.size() ? any : Time.NONE);
  }

  StragglerShares after(
      List<@Nullable Boolean> straggling, @Nullable Boolean anyOne, SampleTime tick, LagRule rule) {
    long span = Math.min(Math.min(tick.gap(), rule.freshFor()), tick.now() - window);
    List<Time> times = new ArrayList<>();
    for (int p = 0; p < straggling.size(); p++) {
      times.add(of(p).plus(span, straggling.get(p)));
    }
    return new StragglerShares(window, times, any.plus(span, anyOne), before);
  }

  Time of(int partition) {
    return partition < partitions.size() ? partitions.get(partition) : Time.NONE;
  }

  /** The straggler share of about one window's length up to now, which does not jump at its end. */
  @Nullable Double trailing(long now, Tumbling windows) {
    double weight = 1 - (double) (now - window) / windows.size();
    double known = any.known() + weight * before.known();
    return known == 0
        ? null
        : Double.valueOf((any.straggled() + weight * before.straggled()) / known);
  }
}
