package io.hexskew.key;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Coordinates that were written as text. */
public final class Degrees {
  private static final int LONGEST = 64;

  /** No coordinate reaches a thousand, so a comma in one can only be a decimal comma. */
  private static final Pattern SPELLED =
      Pattern.compile(
          "(?i)([-+\u2212]?)((?:\\d+[.,]?\\d*|[.,]\\d+)(?:e[-+]?\\d+)?)\\h*°?\\h*([NSEW]?)");

  /** Each needs its decimal point, or {@code 48,86} would be a pair. */
  private static final Pattern PAIR =
      Pattern.compile("\\(?([-+]?\\d{1,3}\\.\\d+)\\h*[,; ]\\h*([-+]?\\d{1,3}\\.\\d+)\\)?");

  private Degrees() {}

  /** The two numbers of {@code 48.86,2.35}, in the order written; none for anything else. */
  public static List<String> pair(String text) {
    Matcher parts = PAIR.matcher(text);
    return parts.matches() ? List.of(parts.group(1), parts.group(2)) : List.of();
  }

  /** Reads {@code -97.74}, {@code -97,74} and {@code 97.74° W}; NaN for anything else. */
  public static double parse(String text) {
    if (text.length() > LONGEST) {
      return Double.NaN;
    }
    if (NumberInput.looksLikeValidNumber(text)) {
      return NumberInput.parseDouble(text, true);
    }
    Matcher parts = SPELLED.matcher(text.strip());
    if (!parts.matches() || !(parts.group(1).isEmpty() || parts.group(3).isEmpty())) {
      return Double.NaN;
    }
    double size = NumberInput.parseDouble(parts.group(2).replace(',', '.'), true);
    String direction = parts.group(1) + parts.group(3);
    return !direction.isEmpty() && "-\u2212SsWw".contains(direction) ? -size : size;
  }
}
