package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.InputException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLSocketFactory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/**
 * How to reach a schema registry. Like Kafka's settings, it travels inside the job graph.
 *
 * @param settings by the names of Confluent's clients, without their {@code schema.registry.}
 * @param topic whose subjects to ask for; empty until the topic is known
 */
public record RegistryAccess(String url, Map<String, String> settings, String topic)
    implements Serializable {
  public static final String USER_INFO = "basic.auth.user.info";
  public static final String BEARER_TOKEN = "bearer.auth.token";
  private static final String CLUSTER = "bearer.auth.logical.cluster";
  private static final String POOL = "bearer.auth.identity.pool.id";

  public RegistryAccess(String url, Map<String, String> settings) {
    this(url, settings, "");
  }

  /** The URL without a final slash. A refusal does not repeat it, since it may hold a password. */
  public static String checked(String url) {
    URI uri;
    try {
      uri = new URI(url.strip());
    } catch (URISyntaxException e) {
      uri = URI.create("");
    }
    if (url.contains("@")) {
      throw new InputException(
          "--schema-registry takes no login in its URL. Put "
              + USER_INFO
              + "=USER:PASSWORD in --kafka-config.");
    }
    if (uri.getRawAuthority() == null
        || url.contains(",")
        || uri.getQuery() != null
        || !String.valueOf(uri.getScheme()).matches("https?")) {
      throw new InputException("--schema-registry takes one URL, such as https://registry:8081.");
    }
    return uri.toString().replaceFirst("/+$", "");
  }

  /** As Confluent's serializers name it by default; empty where the topic is not known. */
  String subject(RecordPart part) {
    return topic.isEmpty() ? "" : topic + "-" + part.word();
  }

  /** The headers that log in. Confluent Cloud takes a token only with its cluster and pool. */
  Map<String, String> headers() {
    String login = settings.get(USER_INFO);
    if (login != null) {
      return Map.of(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(login.strip().getBytes(UTF_8)));
    }
    Map<String, String> headers = new HashMap<>();
    Map.of(
            BEARER_TOKEN,
            "Authorization",
            CLUSTER,
            "target-sr-cluster",
            POOL,
            "Confluent-Identity-Pool-Id")
        .forEach(
            (setting, header) -> {
              String value = settings.get(setting);
              if (value != null) {
                headers.put(header, value.replaceAll("\\s", ""));
              }
            });
    headers.computeIfPresent("Authorization", (header, token) -> "Bearer " + token);
    return headers;
  }

  /** What to check when the login is refused. */
  String loginSettings() {
    boolean bearer =
        !settings.containsKey(USER_INFO)
            && settings.keySet().stream().anyMatch(name -> name.startsWith("bearer.auth."));
    return bearer ? BEARER_TOKEN + ", " + CLUSTER + " and " + POOL : USER_INFO;
  }

  SSLSocketFactory sockets() {
    try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
      factory.configure(new ConfigDef().withClientSslSupport().parse(settings));
      return factory.sslContext().getSocketFactory();
    } catch (KafkaException e) {
      throw new InputException("Cannot use the schema.registry.ssl settings of --kafka-config.");
    }
  }

  /** Names the URL only: the rest may be secret. */
  @Override
  public String toString() {
    return url;
  }
}
