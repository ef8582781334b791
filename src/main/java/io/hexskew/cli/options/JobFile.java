package io.hexskew.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import io.hexskew.launch.spec.TopicOverride;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;

/**
 * What a YAML job file or Flink's configuration says, as it was typed. Like Flink's own, a file may
 * be flat or nested.
 *
 * @param options each option's values, by its name; a list has several
 * @param overrides there, an option with no values goes back to its default
 * @param flink the settings for Flink itself
 */
record JobFile(
    Map<String, List<String>> options,
    List<TopicOverride<Map<String, List<String>>>> overrides,
    Map<String, String> flink) {
  private static final String OVERRIDES = Option.PREFIX + "overrides";
  private static final String TOPICS = "topics";

  static JobFile read(Path file) {
    JsonNode root;
    try {
      root = parse(Files.readAllBytes(file), file.toString());
    } catch (IOException e) {
      throw new InputException(
          "Cannot read the job file " + file + ": it is missing or not readable.");
    }
    if (!root.isObject() && !root.isNull()) {
      throw new InputException(file + " must hold lines such as \"hexskew.window: 10m\".");
    }
    JobFile read = new JobFile(new HashMap<>(), new ArrayList<>(), new HashMap<>());
    flatten("", root)
        .forEach(
            (key, value) -> {
              if (key.equals(OVERRIDES)) {
                read.overrides.addAll(entries(value, file.toString()));
              } else if (!texts(value).isEmpty()) {
                if (key.startsWith(Option.PREFIX) || !key.contains(".")) {
                  read.options.put(known(key, file.toString()).name(), texts(value));
                } else {
                  refuseMisspeltPrefix(key, file.toString());
                  read.flink.put(key, String.join(";", texts(value)));
                }
              }
            });
    return read;
  }

  static JobFile of(ReadableConfig cluster) {
    String where = "Flink's configuration";
    JobFile read = new JobFile(new HashMap<>(), new ArrayList<>(), Map.of());
    cluster
        .toMap()
        .forEach(
            (key, text) -> {
              if (key.equals(OVERRIDES)) {
                read.overrides.addAll(entries(JsonNodeFactory.instance.textNode(text), where));
              } else if (key.startsWith(Option.PREFIX)) {
                read.options.put(
                    known(key, where).name(),
                    cluster.get(ConfigOptions.key(key).stringType().asList().noDefaultValue()));
              } else if (resemblesPrefix(StringUtils.substringBefore(key, '.'))) {
                refuseMisspeltPrefix(key, where);
              }
            });
    return read;
  }

  JobFile over(JobFile weaker) {
    Map<String, List<String>> both = new HashMap<>(weaker.options);
    both.putAll(options);
    return new JobFile(both, overrides.isEmpty() ? weaker.overrides : overrides, flink);
  }

  private static List<TopicOverride<Map<String, List<String>>>> entries(
      JsonNode value, String where) {
    String named = OVERRIDES + " in " + where;
    JsonNode list = value.isTextual() ? parse(value.asText().getBytes(UTF_8), named) : value;
    if (list.isNull() || (list.isArray() && list.isEmpty())) {
      throw new InputException(
          named
              + " is empty. Remove it, or give its entries. Flink's Kubernetes operator passes a YAML list as empty text, so there write it as one string, after \"|\".");
    }
    if (!list.isArray() || !list.valueStream().allMatch(entry -> entry.path(TOPICS).isTextual())) {
      throw new InputException(
          named + " must be a list, each entry with one \"topics: REGEX\" and its options.");
    }
    return list.valueStream().map(entry -> entry(entry, named)).toList();
  }

  private static TopicOverride<Map<String, List<String>>> entry(JsonNode entry, String where) {
    Map<String, List<String>> options = new HashMap<>();
    flatten("", entry)
        .forEach(
            (key, value) -> {
              if (!key.equals(TOPICS)) {
                Option<?> option =
                    known(key.startsWith(Option.PREFIX) ? key : Option.PREFIX + key, where);
                if (!option.overridable()) {
                  throw new InputException(
                      option.name()
                          + " is the same for all topics of a job, so it cannot stand under "
                          + where
                          + ".");
                }
                options.put(option.name(), texts(value));
              }
            });
    String topics = entry.path(TOPICS).asText();
    try {
      return new TopicOverride<>(Parsers.pattern(topics), options);
    } catch (IllegalArgumentException e) {
      throw new InputException(
          TOPICS + " under " + where + " takes " + e.getMessage() + ", not \"" + topics + "\".");
    }
  }

  /**
   * Flink ignores a setting that it does not know, so {@code hexskw.mask-keys} would do nothing.
   */
  private static void refuseMisspeltPrefix(String key, String where) {
    String meant = Option.PREFIX + StringUtils.substringAfter(key, '.');
    if (meant.equals(OVERRIDES) || declared().stream().anyMatch(each -> each.key().equals(meant))) {
      throw new InputException(
          "Unknown option " + key + " in " + where + ". Did you mean " + meant + "?");
    }
  }

  /** A cluster's configuration also holds other jobs' settings, such as {@code billing.topic}. */
  private static boolean resemblesPrefix(String word) {
    String letters = word.toLowerCase(Locale.ROOT);
    return Option.PREFIX.chars().distinct().filter(each -> letters.indexOf(each) >= 0).count() >= 4;
  }

  private static List<Option<?>> declared() {
    return Stream.of(Verb.values())
        .filter(Verb::takesJobFile)
        .flatMap(verb -> verb.options().stream())
        .toList();
  }

  private static Option<?> known(String key, String where) {
    List<Option<?>> options = declared();
    for (Option<?> option : options) {
      if (option.key().equals(key)) {
        return option;
      }
    }
    if (OVERRIDES.equals(Option.PREFIX + key)
        || options.stream().anyMatch(option -> option.name().equals(key))) {
      throw new InputException(
          "Write " + key + " as " + Option.PREFIX + key + " in " + where + ".");
    }
    throw new InputException(
        "Unknown option " + key + " in " + where + ". docs/options.md lists them all.");
  }

  private static Map<String, JsonNode> flatten(String prefix, JsonNode mapping) {
    Map<String, JsonNode> flat = new LinkedHashMap<>();
    mapping.forEachEntry(
        (name, value) ->
            (value.isObject() && !OVERRIDES.equals(prefix + name)
                    ? flatten(prefix + name + ".", value)
                    : Map.of(prefix + name, value))
                .forEach(
                    (key, leaf) ->
                        flat.merge(
                            key,
                            leaf,
                            (one, other) ->
                                JsonNodeFactory.instance.arrayNode().add(one).add(other))));
    return flat;
  }

  private static List<String> texts(JsonNode value) {
    return value.isTextual()
        ? List.of(value.asText())
        : value.valueStream().flatMap(element -> texts(element).stream()).toList();
  }

  private static JsonNode parse(byte[] yaml, String where) {
    try (JsonParser parser =
        new YAMLFactory()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .createParser(yaml)) {
      parser.nextToken();
      return tree(parser);
    } catch (IOException e) {
      // The parser's own message quotes the line, which may hold a secret.
      int line =
          e instanceof JsonProcessingException at && at.getLocation() != null
              ? at.getLocation().getLineNr()
              : 1;
      throw new InputException(
          where + " is not valid YAML, or repeats a key, near line " + line + ".");
    }
  }

  /** Unlike Jackson's own tree, this keeps scalars as typed: a topic named 007 is not 7. */
  private static JsonNode tree(JsonParser yaml) throws IOException {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (yaml.hasToken(JsonToken.START_OBJECT)) {
      ObjectNode mapping = nodes.objectNode();
      for (String name = yaml.nextFieldName(); name != null; name = yaml.nextFieldName()) {
        yaml.nextToken();
        mapping.set(name, tree(yaml));
      }
      return mapping;
    }
    if (yaml.hasToken(JsonToken.START_ARRAY)) {
      ArrayNode list = nodes.arrayNode();
      while (yaml.nextToken() != JsonToken.END_ARRAY) {
        list.add(tree(yaml));
      }
      return list;
    }
    return !yaml.hasCurrentToken() || yaml.hasToken(JsonToken.VALUE_NULL)
        ? nodes.nullNode()
        : nodes.textNode(yaml.getText());
  }
}
