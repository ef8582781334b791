package io.hexskew.lag;

import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the watched groups' lag says about a hot partition. The worst group decides. */
public final class Impacts {
  private static final double STRAINING_SHARE = 0.2;

  private Impacts() {}

  /** Skew is absorbed only where every group is running and known to keep up with the partition. */
  public static Impact on(int partition, Collection<GroupLag> groups) {
    List<@Nullable Boolean> straggling = new ArrayList<>();
    for (GroupLag group : groups) {
      straggling.add(isJudged(group, partition) ? group.straggling().get(partition) : null);
    }
    if (straggling.contains(true)) {
      return Impact.LAGGING;
    }
    return straggling.isEmpty() || straggling.contains(null) ? Impact.UNKNOWN : Impact.ABSORBED;
  }

  /** Whether a running group straggled on the partition for over a fifth of the window. */
  public static boolean straining(int partition, Collection<GroupLag> groups) {
    for (GroupLag group : groups) {
      Double share = isJudged(group, partition) ? group.straggled().get(partition) : null;
      if (share != null && share > STRAINING_SHARE) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJudged(GroupLag group, int partition) {
    return !group.stopped() && partition < group.straggling().size();
  }
}
