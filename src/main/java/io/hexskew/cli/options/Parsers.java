package io.hexskew.cli.options;

import io.hexskew.model.Words;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads option values. Each parser's complaint completes the sentence "--option takes ...". */
final class Parsers {
  private static final Pattern SPAN_PART =
      Pattern.compile("\\G\\s*(\\d{1,9})\\s*(ms|s|min|m|h|d|w)\\s*");
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{1,6})?)\\s*(?:([kmgt])(i)?)?b?");
  private static final Duration LONGEST = Duration.ofDays(100 * 366);

  private Parsers() {}

  static String text(String text) {
    return check(text, !text.isBlank(), "a value that is not empty");
  }

  static Duration span(String text) {
    Matcher part = SPAN_PART.matcher(text.toLowerCase(Locale.ROOT));
    Duration span = Duration.ZERO;
    int end = -1;
    while (part.find()) {
      span = span.plus(unit(part.group(2)).multipliedBy(Long.parseLong(part.group(1))));
      end = part.end();
    }
    return check(
        span,
        end == text.length() && span.compareTo(LONGEST) <= 0,
        "a span with a unit, such as 30s, 5m, 12h or 7d");
  }

  static Function<String, Duration> spanOfAtLeast(Duration least) {
    return text ->
        check(
            span(text),
            span(text).compareTo(least) >= 0,
            "a span of at least " + Words.span(least));
  }

  /** A span in a range, or a 0 that turns something off and needs no unit. */
  static Function<String, Duration> zeroOrSpan(Duration least, Duration most) {
    String expected = "0, or a span from " + Words.span(least) + " to " + Words.span(most);
    return text -> {
      Duration span = text.strip().equals("0") ? Duration.ZERO : span(text);
      boolean inRange = span.compareTo(least) >= 0 && span.compareTo(most) <= 0;
      return check(span, span.isZero() || inRange, expected);
    };
  }

  /** An ISO time or date, in UTC unless it says otherwise, or an age. */
  static Instant time(String text) {
    try {
      if (SPAN_PART.matcher(text.toLowerCase(Locale.ROOT)).lookingAt()) {
        return Instant.now().minus(span(text));
      }
      String iso = text.strip().replace(' ', 'T').toUpperCase(Locale.ROOT);
      if (!iso.contains("T")) {
        return LocalDate.parse(iso).atStartOfDay(ZoneOffset.UTC).toInstant();
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, Instant::from, LocalDateTime::from);
      return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
    } catch (DateTimeException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "an ISO time or date, such as 2026-03-02T08:00:00Z, or an age, such as 7d", e);
    }
  }

  static Long size(String text) {
    String expected = "a size of at least 1kB, such as 20MB or 16MiB";
    Matcher size = SIZE.matcher(text.strip());
    double bytes =
        size.matches()
            ? Double.parseDouble(size.group(1)) * bytesIn(size.group(2), size.group(3) != null)
            : 0;
    return check((long) bytes, bytes >= 1000, expected);
  }

  /** In every option, MB is 1000² bytes and MiB is 1024². No prefix stands for one byte. */
  static double bytesIn(@Nullable String prefix, boolean binary) {
    int power = prefix == null ? 0 : "KMGT".indexOf(prefix.toUpperCase(Locale.ROOT)) + 1;
    return Math.pow(binary ? 1024 : 1000, power);
  }

  static Function<String, Integer> whole(int least, int most) {
    return count(least, most).andThen(Math::toIntExact);
  }

  static Function<String, Long> count(long least, long most) {
    String expected = "a whole number from " + least + " to " + Words.number(most);
    return text -> {
      long value = Long.parseLong(check(text, text.matches("-?\\d{1,18}"), expected));
      return check(value, value >= least && value <= most, expected);
    };
  }

  static Function<String, BigDecimal> decimal(String least, String most) {
    String expected = "a number from " + least + " to " + most;
    return text -> {
      BigDecimal value =
          new BigDecimal(
              check(text, text.matches("\\d{1,18}(\\.\\d{0,18})?|\\.\\d{1,18}"), expected));
      return check(
          value,
          value.compareTo(new BigDecimal(least)) >= 0 && value.compareTo(new BigDecimal(most)) <= 0,
          expected);
    };
  }

  static Function<String, String> oneOf(String... words) {
    return text -> {
      String word = text.toLowerCase(Locale.ROOT);
      return check(word, List.of(words).contains(word), String.join(" or ", words));
    };
  }

  /** The constants of an enum, in the words that results use for them. */
  static <E extends Enum<E>> Function<String, E> oneOf(Class<E> type) {
    E[] constants = type.getEnumConstants();
    List<String> words = Stream.of(constants).map(Words::name).toList();
    return oneOf(words.toArray(String[]::new)).andThen(word -> constants[words.indexOf(word)]);
  }

  /** A bare 20 is refused: read as 2,000% it would let every rollout pass. */
  static Double share(String text) {
    if (text.matches("\\d{1,6}(\\.\\d{1,9})?%")) {
      return Double.parseDouble(text.replace("%", "")) / 100;
    }
    return Double.valueOf(
        check(
            text,
            text.matches("0|0?\\.\\d{1,9}"),
            "a percentage such as 20%, or a share under 1 such as 0.2"));
  }

  static Pattern pattern(String text) {
    try {
      return Pattern.compile(text(text));
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "a regular expression, such as rides.* (" + e.getDescription() + ")", e);
    }
  }

  static Boolean truth(String text) {
    return Boolean.valueOf(oneOf("true", "false").apply(text));
  }

  static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("a time zone, such as America/Chicago or +02:00", e);
    }
  }

  static Map.Entry<Instant, Integer> partitionsAt(String text) {
    String[] parts =
        check(text, text.matches("[^=]+=[^=]+"), "TIME=N, such as 2026-03-02T08:00:00Z=6")
            .split("=", 2);
    return Map.entry(time(parts[0]), whole(1, Integer.MAX_VALUE).apply(parts[1]));
  }

  private static Duration unit(String unit) {
    return switch (unit) {
      case "ms" -> Duration.ofMillis(1);
      case "s" -> Duration.ofSeconds(1);
      case "m", "min" -> Duration.ofMinutes(1);
      case "h" -> Duration.ofHours(1);
      case "d" -> Duration.ofDays(1);
      default -> Duration.ofDays(7);
    };
  }

  private static <T> T check(T value, boolean fine, String expected) {
    if (!fine) {
      throw new IllegalArgumentException(expected);
    }
    return value;
  }
}
