package io.hexskew.skew;

import io.hexskew.lag.Impacts;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import java.util.Collection;

/** An {@link Impact} that tells a topic without consumers from one whose group cannot be read. */
public enum Harm {
  LAGGING,
  ABSORBED,
  UNKNOWN,
  UNREADABLE;

  /** A group that straggled for a good part of the window lags, even if not at its very end. */
  static Harm on(int partition, Collection<GroupLag> groups) {
    Impact impact = Impacts.on(partition, groups);
    if (impact == Impact.LAGGING || Impacts.straining(partition, groups)) {
      return LAGGING;
    }
    if (Impacts.unreadable(groups)) {
      return UNREADABLE;
    }
    return impact == Impact.ABSORBED ? ABSORBED : UNKNOWN;
  }

  Impact impact() {
    return switch (this) {
      case LAGGING -> Impact.LAGGING;
      case ABSORBED -> Impact.ABSORBED;
      case UNKNOWN, UNREADABLE -> Impact.UNKNOWN;
    };
  }
}
