package io.hexskew.model;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Numbers and spans of time, spelled for people. */
public final class Words {
  private Words() {}

  /** {@code 1234567} is "1,234,567". */
  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** {@code count(2, "window")} is "2 windows". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  public static String decimal(double value, int places) {
    return String.format(Locale.ROOT, "%." + places + "f", value);
  }

  /** A multiple, such as a {@code ratio}: "6.2×". */
  public static String times(double multiple) {
    return decimal(multiple, 1) + "×";
  }

  /** A share as a percentage. One that is not quite none or all never reads as 0% or 100%. */
  public static String percent(double share) {
    if (share > 0 && share < 0.005) {
      return "under 1%";
    }
    return share < 1 && share >= 0.995 ? "over 99%" : Math.round(share * 100) + "%";
  }

  /** With the interval of a share that is an estimate: "about 15% [13% to 17%]". */
  public static String percent(double share, @Nullable Interval interval) {
    return interval == null
        ? percent(share)
        : "about %s [%s to %s]"
            .formatted(percent(share), percent(interval.low()), percent(interval.high()));
  }

  /** The same for a table, where small shares must be told apart: "9.3%", "<0.1%". */
  public static String finePercent(double share) {
    if (share > 0 && share < 0.001) {
      return "<0.1%";
    }
    return share > 0 && share < 0.1 ? decimal(100 * share, 1) + "%" : percent(share);
  }

  /** A span as options take it: "1d 2h 5m". */
  public static String span(Duration span) {
    long[] amounts = {
      span.toDays(),
      span.toHoursPart(),
      span.toMinutesPart(),
      span.toSecondsPart(),
      span.toMillisPart()
    };
    String[] units = {"d", "h", "m", "s", "ms"};
    StringJoiner text = new StringJoiner(" ").setEmptyValue("0s");
    for (int i = 0; i < amounts.length; i++) {
      if (amounts[i] != 0) {
        text.add(amounts[i] + units[i]);
      }
    }
    return text.toString();
  }

  /** A lag, rounded. Look-ups date an offset to a few percent, so finer units would be noise. */
  public static String roughSpan(Duration span) {
    ChronoUnit unit =
        span.toDays() > 0
            ? ChronoUnit.HOURS
            : span.toMinutes() >= 5 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS;
    return span(span.plus(unit.getDuration().dividedBy(2)).truncatedTo(unit));
  }

  /** An enum constant as it stands in JSON. */
  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
