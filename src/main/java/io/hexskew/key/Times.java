package io.hexskew.key;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times in the formats that exports use. */
public final class Times {
  private static final int LONGEST = 100;
  private static final int FIRST_YEAR_OF_TWO_DIGITS = 1969;

  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?";
  private static final String YEAR = "(\\d{4}|\\d{2})(?!\\d)";
  private static final Pattern YEAR_FIRST =
      pattern("(\\d{4})[-/.](\\d{1,2})[-/.](\\d{1,2})(?!\\d)");
  private static final Pattern COMPACT =
      pattern("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?=$|[T _]|\\d{6}$)");
  private static final Pattern YEAR_LAST =
      pattern(WEEKDAY + "(\\d{1,2})[-/.](\\d{1,2})[-/.]" + YEAR);
  private static final Pattern DAY_THEN_NAME =
      pattern(WEEKDAY + "(\\d{1,2})(?:st|nd|rd|th|\\.)?[-/ ]?([a-z]{3,9})[.,]?[-/ ]?" + YEAR);
  private static final Pattern NAME_THEN_DAY =
      pattern(WEEKDAY + "([a-z]{3,9})\\.?[-/ ](\\d{1,2})(?:st|nd|rd|th)?,?[-/ ](\\d{4})(?!\\d)");

  private static final Pattern CLOCK =
      pattern(
          "(?:T|,?\\h+(?:at )?|[:_])?(\\d{1,2}(?=:)|\\d\\d(?=\\d\\d)):?(\\d\\d)(?::?(\\d\\d)(?:[.,](\\d+))?)?"
              + "\\h*(?:([ap])\\.?m\\.?)?"
              + "\\h*(Z|UTC|GMT)?(?:([-+])(\\d\\d?)(?::?(\\d\\d))?)?(?: UTC)?(?:\\[[\\w/+-]+])?");
  private static final Pattern TIME_OF_DAY = pattern("\\d{1,2}:\\d\\d.*");
  private static final Pattern NUMBER = pattern("-?\\d+(?:[.,]\\d+)?(?:e\\+?\\d\\d?)?");

  /** Epoch seconds, milliseconds, microseconds and nanoseconds each reach the year 2286. */
  private static final int DIGITS_OF_SECONDS = 10;

  private Times() {}

  /** Null where the text is no time. */
  public static @Nullable ParsedTime parse(String written) {
    String text = written.strip();
    if (text.isEmpty() || text.length() > LONGEST) {
      return null;
    }
    ParsedTime dated = dated(text);
    return dated == null && NUMBER.matcher(text).matches() ? epoch(text) : dated;
  }

  /** Whether the text is a time of day with no date, such as 14:05. */
  public static boolean isTimeOfDay(String text) {
    return TIME_OF_DAY.matcher(text).matches() && parse("2000-01-01 " + text) != null;
  }

  private static @Nullable ParsedTime dated(String text) {
    Matcher m = YEAR_FIRST.matcher(text);
    if (m.lookingAt() || m.reset().usePattern(COMPACT).lookingAt()) {
      LocalDate date = date(m.group(1), number(m, 2), number(m, 3));
      return withClock(date, date, text, m.end());
    }
    if (m.reset().usePattern(YEAR_LAST).lookingAt()) {
      LocalDate dayFirst = date(m.group(3), number(m, 2), number(m, 1));
      return withClock(dayFirst, date(m.group(3), number(m, 1), number(m, 2)), text, m.end());
    }
    if (m.reset().usePattern(DAY_THEN_NAME).lookingAt()) {
      LocalDate date = date(m.group(3), month(m.group(2)), number(m, 1));
      return withClock(date, date, text, m.end());
    }
    if (m.reset().usePattern(NAME_THEN_DAY).lookingAt()) {
      LocalDate date = date(m.group(3), month(m.group(1)), number(m, 2));
      return withClock(date, date, text, m.end());
    }
    return null;
  }

  private static @Nullable ParsedTime withClock(
      @Nullable LocalDate dayFirst, @Nullable LocalDate monthFirst, String text, int from) {
    if (dayFirst == null && monthFirst == null) {
      return null;
    }
    if (from == text.length()) {
      LocalTime midnight = LocalTime.MIDNIGHT;
      return new ParsedTime(
          at(dayFirst, midnight), at(monthFirst, midnight), null, ParsedTime.Kind.DATE_ONLY);
    }
    Matcher clock = CLOCK.matcher(text).region(from, text.length());
    // A region in brackets only repeats an offset; alone, it must not be passed over.
    if (!clock.matches()
        || (text.endsWith("]") && clock.group(6) == null && clock.group(7) == null)) {
      return null;
    }
    try {
      LocalTime time = time(clock);
      return new ParsedTime(
          at(dayFirst, time), at(monthFirst, time), zone(clock), ParsedTime.Kind.DATE_AND_TIME);
    } catch (DateTimeException outOfRange) {
      return null;
    }
  }

  private static LocalTime time(Matcher clock) {
    int hour = number(clock, 1);
    if (clock.group(5) != null && hour <= 12) {
      hour = hour % 12 + (clock.group(5).equalsIgnoreCase("p") ? 12 : 0);
    }
    int millis = clock.group(4) == null ? 0 : Integer.parseInt(clock.group(4) + "00", 0, 3, 10);
    // A leap second stays in its minute.
    int second = number(clock, 3) == 60 ? 59 : number(clock, 3);
    return LocalTime.of(hour, number(clock, 2), second, millis * 1_000_000);
  }

  private static @Nullable ZoneId zone(Matcher clock) {
    if (clock.group(7) == null) {
      return clock.group(6) == null ? null : ZoneOffset.UTC;
    }
    int sign = clock.group(7).equals("-") ? -1 : 1;
    return ZoneOffset.ofHoursMinutes(sign * number(clock, 8), sign * number(clock, 9));
  }

  /** The unit goes by the number's size, value by value, since producers mix them. */
  private static @Nullable ParsedTime epoch(String text) {
    BigDecimal number = new BigDecimal(text.replace(',', '.'));
    int digits = number.precision() - number.scale();
    int thousands = Math.max(0, digits - DIGITS_OF_SECONDS + 2) / 3;
    if (thousands > 3) {
      return null;
    }
    long millis =
        number.movePointRight(3 - 3 * thousands).setScale(0, RoundingMode.FLOOR).longValue();
    LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
    return new ParsedTime(
        time,
        time,
        ZoneOffset.UTC,
        digits > 8 ? ParsedTime.Kind.EPOCH : ParsedTime.Kind.SMALL_NUMBER);
  }

  /** Checks by hand: with day and month swapped, most dates of a file would throw. */
  private static @Nullable LocalDate date(String yearText, int month, int day) {
    int year = Integer.parseInt(yearText);
    if (yearText.length() == 2) {
      year = FIRST_YEAR_OF_TWO_DIGITS + Math.floorMod(year - FIRST_YEAR_OF_TWO_DIGITS, 100);
    }
    boolean exists =
        month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year));
    return exists ? LocalDate.of(year, month, day) : null;
  }

  private static int month(String name) {
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, name, 0, name.length())) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static @Nullable LocalDateTime at(@Nullable LocalDate date, LocalTime time) {
    return date == null ? null : date.atTime(time);
  }

  private static int number(Matcher match, int group) {
    String digits = match.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
