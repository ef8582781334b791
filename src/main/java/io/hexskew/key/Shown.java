package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Users' text, made fit to stand in a message or a command without acting on the terminal. */
public final class Shown {
  private static final int EXCERPT = 60;
  private static final int LISTED = 25;
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final Pattern BARE_WORD = Pattern.compile("[\\w@%+:,./-]+");

  /** What stands between the separators of a key. */
  private static final Pattern PART = Pattern.compile("[\\p{L}\\p{N}_+=…-]+");

  private static final int SHORTEST_PART = 13;

  /** Bounds the time that shortening takes. */
  private static final int LONGEST_READ = 4096;

  private Shown() {}

  /** The text with its control characters spelled out. */
  public static String text(String text) {
    return INVISIBLE
        .matcher(text)
        .replaceAll(found -> String.format("\\\\u%04x", found.group().codePointAt(0)));
  }

  /** The text, shortened and in quotes. */
  public static String excerpt(String text) {
    return '"' + key(text) + '"';
  }

  /** A key's text, shortened for a sentence or a table. */
  public static String key(String text) {
    return text(shortened(text, EXCERPT));
  }

  /** The first names of many, between commas. */
  public static String list(Collection<String> names) {
    String first = names.stream().limit(LISTED).map(Shown::key).collect(Collectors.joining(", "));
    return names.size() > LISTED ? first + " and " + (names.size() - LISTED) + " more" : first;
  }

  /** A shell command, or a part of one. */
  public static String shellWords(List<String> words) {
    return words.stream().map(Shown::shellWord).collect(Collectors.joining(" "));
  }

  /** One word of a shell command. */
  public static String shellWord(String word) {
    if (BARE_WORD.matcher(word).matches()) {
      return word;
    }
    if (!INVISIBLE.matcher(word).find()) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    return "$'" + HexFormat.of().withPrefix("\\x").formatHex(word.getBytes(UTF_8)) + "'";
  }

  /**
   * At most so many characters. The longest parts lose their middle first, and then the whole does,
   * so that keys such as {@code TOKEN:42} can still be told apart.
   */
  public static String shortened(String text, int most) {
    String whole = withoutMiddle(text, LONGEST_READ);
    String shorter = whole;
    for (int part = most; length(shorter) > most && part >= SHORTEST_PART; part = part * 3 / 4) {
      int longest = part;
      shorter = PART.matcher(whole).replaceAll(found -> withoutMiddle(found.group(), longest));
    }
    return withoutMiddle(shorter, most);
  }

  private static String withoutMiddle(String text, int most) {
    return length(text) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most / 2))
            + "…"
            + text.substring(text.offsetByCodePoints(text.length(), -((most - 1) / 2)));
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }
}
