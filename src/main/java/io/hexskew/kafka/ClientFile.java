package io.hexskew.kafka;

import io.hexskew.model.InputException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Kafka client properties file on the machine that submits the job. What comes out refers
 * to no other file there, and has none of the mistakes for which Kafka's error message would quote
 * a secret.
 */
public final class ClientFile {
  /** UTF-8's byte order mark, as it reads in the encoding of properties files. */
  private static final String BYTE_ORDER_MARK = "^\u00ef\u00bb\u00bf";

  private static final Pattern SECRET_SETTING = Pattern.compile("(?i)(password|secret)\\s*[=:]");
  private static final Pattern SECRET_KEY = Pattern.compile("(?i)jaas|password|secret|key$");

  private static final Pattern REGISTRY =
      Pattern.compile("schema\\.registry\\.|(basic|bearer)\\.auth\\.");

  /** Settings of librdkafka that a Java client would pass over, and what it reads instead. */
  private static final Map<String, String> LIBRDKAFKA =
      Map.of(
          "sasl.password", SaslConfigs.SASL_JAAS_CONFIG,
          "sasl.mechanisms", SaslConfigs.SASL_MECHANISM,
          "ssl.ca.location", SslConfigs.SSL_TRUSTSTORE_LOCATION_CONFIG,
          "ssl.key.location", SslConfigs.SSL_KEYSTORE_LOCATION_CONFIG);

  private ClientFile() {}

  public static Map<String, String> read(Path file) {
    Map<String, String> written = load(file);
    refuseJoinedLines(written);
    refuseLibrdkafka(written);
    Map<String, String> settings = resolveProviders(written);
    refuseMalformedJaas(settings.get(SaslConfigs.SASL_JAAS_CONFIG));
    return KeyStores.inline(settings);
  }

  /**
   * What the file says about a schema registry, without the {@code schema.registry.} of its keys.
   */
  public static Map<String, String> ofRegistry(Path file) {
    Map<String, String> settings = new HashMap<>(Map.of("security.protocol", "SSL"));
    new TreeMap<>(resolveProviders(load(file)))
        .forEach(
            (key, value) -> {
              if (REGISTRY.matcher(key).lookingAt()) {
                settings.put(key.replaceFirst("^schema\\.registry\\.", ""), value);
              }
            });
    return KeyStores.inline(settings);
  }

  private static Map<String, String> load(Path file) {
    Properties properties = new Properties();
    try {
      String text = Files.readString(file, StandardCharsets.ISO_8859_1);
      properties.load(new StringReader(text.replaceFirst(BYTE_ORDER_MARK, "")));
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(
          "Cannot read --kafka-config "
              + file
              + ": it is missing, not readable or not a properties file.");
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, properties::getProperty));
  }

  /** Kafka's clients log the value of every setting that they do not take for a secret. */
  private static void refuseJoinedLines(Map<String, String> settings) {
    settings.forEach(
        (key, value) -> {
          if (KafkaAccess.isKafkaSetting(key)
              && !SECRET_KEY.matcher(key).find()
              && SECRET_SETTING.matcher(value).find()) {
            throw new InputException(
                "The value of "
                    + key
                    + " in --kafka-config runs into another setting. Give each a line of its own, with no backslash at its end.");
          }
        });
  }

  private static void refuseLibrdkafka(Map<String, String> settings) {
    new TreeMap<>(LIBRDKAFKA)
        .forEach(
            (theirs, ours) -> {
              if (settings.containsKey(theirs) && !settings.containsKey(ours)) {
                throw new InputException(
                    "--kafka-config is read by Kafka's Java client, which does not know librdkafka's "
                        + theirs
                        + ". Set "
                        + ours
                        + " instead.");
              }
            });
  }

  /** Replaces <code>${provider:...}</code> here, where the files and variables behind it are. */
  private static Map<String, String> resolveProviders(Map<String, String> written) {
    Map<String, String> settings;
    try {
      settings =
          new HashMap<>(new AbstractConfig(new ConfigDef(), written, false).originalsStrings());
    } catch (KafkaException e) {
      throw new InputException(
          "Cannot resolve the config.providers of --kafka-config: a provider's class, or what it reads, is missing.");
    }
    settings.keySet().removeIf(key -> key.startsWith(AbstractConfig.CONFIG_PROVIDERS_CONFIG));
    return settings;
  }

  /** Kafka's parser quotes the word at which it stops, which is often the password. */
  private static void refuseMalformedJaas(@Nullable String line) {
    if (line == null) {
      return;
    }
    try {
      JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(line)));
    } catch (IllegalArgumentException | KafkaException e) {
      throw new InputException(
          "sasl.jaas.config in --kafka-config is malformed, or names a login module that Kafka forbids. Write it on one line, as: MODULE required username=\"...\" password=\"...\";");
    }
  }
}
