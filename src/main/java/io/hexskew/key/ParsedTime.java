package io.hexskew.key;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A time as it was written, before the order of day and month and a missing zone are supplied.
 *
 * @param dayFirst the reading if days come first; null if there is no such date
 * @param monthFirst the same if months do. The two are equal where the text is unambiguous
 */
public record ParsedTime(
    @Nullable LocalDateTime dayFirst,
    @Nullable LocalDateTime monthFirst,
    @Nullable ZoneId zone,
    Kind kind) {

  /** What the text gave. */
  public enum Kind {
    DATE_AND_TIME,
    DATE_ONLY,
    EPOCH,
    /** A number that is a time only if it is a second before March 1973. */
    SMALL_NUMBER
  }

  public boolean needsOrder() {
    return !Objects.equals(dayFirst, monthFirst);
  }

  /** The only order in which this is a date, or null if it is one in both. */
  public @Nullable DateOrder provenOrder() {
    return dayFirst == null ? DateOrder.MDY : monthFirst == null ? DateOrder.DMY : null;
  }

  public @Nullable LocalDateTime local(DateOrder order) {
    return order == DateOrder.DMY ? dayFirst : monthFirst;
  }
}
