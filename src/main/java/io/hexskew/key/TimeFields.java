package io.hexskew.key;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the field that says when a row happened. */
public final class TimeFields {
  private static final Pattern USUAL =
      Pattern.compile("(event)?(timestamp|time|datetime|date|ts)(utc|ms)?");
  private static final Pattern LIKELY =
      Pattern.compile(".*(time|date|epoch|created|recorded).*|ts[it]?|t|utc");
  private static final Pattern LIKELY_ENDING = Pattern.compile(".*([-_ ](?i:at|ts)|[a-z](At|Ts))");

  private static final Pattern HHMM = Pattern.compile("([01]?\\d|2[0-3])?[0-5]\\d|\\d");
  private static final Pattern HHMMSS = Pattern.compile("([01]\\d|2[0-3])([0-5]\\d){2}");

  /** More columns of dates or of times of day than this are ambiguous however they pair up. */
  private static final int MOST_PAIRED = 3;

  /** A field with the whole time, or one with the date and one with the time of day. */
  public record TimeColumns(String field, @Nullable String timeOfDay) {
    /** As {@code --time-field} takes it. */
    @Override
    public String toString() {
      return Shown.text(timeOfDay == null ? field : field + "+" + timeOfDay);
    }
  }

  private TimeFields() {}

  public static boolean isNamedLikeATime(String name) {
    return LIKELY.matcher(ValueSample.plainEnd(name)).matches()
        || LIKELY_ENDING.matcher(name).matches();
  }

  /** One entry unless the sample is ambiguous. Fields that give the same times count as one. */
  public static List<TimeColumns> find(ValueSample sample) {
    return find(sample, name -> true);
  }

  /** The same among some of the fields. */
  public static List<TimeColumns> find(ValueSample sample, Predicate<String> eligible) {
    List<TimeColumns> found = candidates(sample, eligible.and(TimeFields::isNamedLikeATime));
    found = prefer(found, when -> !isDateOnly(sample, when));
    if (found.stream().allMatch(when -> isDateOnly(sample, when))) {
      found = prefer(candidates(sample, eligible), when -> !isDateOnly(sample, when));
    }
    found = prefer(found, when -> USUAL.matcher(ValueSample.plainEnd(when.field)).matches());
    Map<List<Object>, TimeColumns> distinct = new LinkedHashMap<>();
    for (TimeColumns when : found) {
      List<Object> times =
          new ArrayList<>(sample.column(when.field).stream().map(TimeFields::comparable).toList());
      times.add(when.timeOfDay == null ? List.of() : sample.column(when.timeOfDay));
      distinct.putIfAbsent(times, when);
    }
    return List.copyOf(distinct.values());
  }

  private static List<TimeColumns> candidates(ValueSample sample, Predicate<String> eligible) {
    List<String> names = sample.names().stream().filter(eligible).sorted().toList();
    List<String> clocks =
        names.stream()
            .filter(name -> sample.mostly(name, Times::isTimeOfDay))
            .limit(MOST_PAIRED)
            .toList();
    List<TimeColumns> found = new ArrayList<>();
    for (String name : names) {
      // An id or a phone number would pass for epoch seconds, so a number needs a name like a
      // time's.
      boolean numbers = isNamedLikeATime(name);
      if (sample.mostly(name, value -> isTime(Times.parse(value), numbers, value))) {
        TimeColumns alone = new TimeColumns(name, null);
        found.add(alone);
        if (isDateOnly(sample, alone)) {
          clocks.forEach(clock -> found.add(new TimeColumns(name, clock)));
          names.stream()
              .filter(other -> isDigitsOfTheDay(sample, other, name))
              .forEach(clock -> found.add(new TimeColumns(name, clock)));
        }
      }
    }
    return found;
  }

  /** 1415 could be anything, so only {@code acq_time} beside {@code acq_date} is a time of day. */
  private static boolean isDigitsOfTheDay(ValueSample sample, String name, String date) {
    List<String> values = sample.values(name).stream().map(ValueSample::whole).toList();
    return ValueSample.plain(name).equals(ValueSample.plain(date).replace("date", "time"))
        && values.stream().anyMatch(value -> value.length() > 2)
        && Stream.of(HHMM, HHMMSS)
            .anyMatch(
                form ->
                    values.stream().filter(form.asMatchPredicate()).count() >= 0.9 * values.size());
  }

  private static boolean isTime(@Nullable ParsedTime parsed, boolean numbers, String value) {
    if (parsed == null || parsed.kind() == ParsedTime.Kind.SMALL_NUMBER) {
      return false;
    }
    return numbers
        || (parsed.kind() != ParsedTime.Kind.EPOCH && !value.chars().allMatch(Character::isDigit));
  }

  private static boolean isDateOnly(ValueSample sample, TimeColumns when) {
    return when.timeOfDay == null
        && sample.mostly(
            when.field,
            value -> {
              ParsedTime parsed = Times.parse(value);
              return parsed != null && parsed.kind() == ParsedTime.Kind.DATE_ONLY;
            });
  }

  /** The second since 1970 where the text says that much, else the text. */
  private static Object comparable(String value) {
    ParsedTime parsed = Times.parse(value);
    if (parsed == null
        || parsed.zone() == null
        || parsed.dayFirst() == null
        || parsed.needsOrder()) {
      return value;
    }
    return parsed.dayFirst().atZone(parsed.zone()).toEpochSecond();
  }

  private static List<TimeColumns> prefer(List<TimeColumns> found, Predicate<TimeColumns> better) {
    List<TimeColumns> best = found.stream().filter(better).toList();
    return best.isEmpty() ? found : best;
  }
}
