package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Users' text, made fit to stand in a message or a command without acting on the terminal. */
public final class Shown {
  private static final int EXCERPT = 60;
  private static final int LISTED = 25;
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final Pattern BARE_WORD = Pattern.compile("[\\w@%+:,./-]+");

  private Shown() {}

  /** The text with its control characters spelled out. */
  public static String text(String text) {
    return INVISIBLE
        .matcher(text)
        .replaceAll(found -> String.format("\\\\u%04x", found.group().codePointAt(0)));
  }

  /** The start of the text, in quotes. */
  public static String excerpt(String text) {
    return '"' + start(text) + '"';
  }

  /** The start of a key's text. */
  public static String key(String text) {
    return start(text);
  }

  /** The first names of many, between commas. */
  public static String list(Collection<String> names) {
    String first = names.stream().limit(LISTED).map(Shown::start).collect(Collectors.joining(", "));
    return names.size() > LISTED ? first + " and " + (names.size() - LISTED) + " more" : first;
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

  private static String start(String text) {
    return text.codePointCount(0, text.length()) > EXCERPT
        ? text(text.substring(0, text.offsetByCodePoints(0, EXCERPT))) + "..."
        : text(text);
  }
}
