package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.InputException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLSocketFactory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a schema registry. Like Kafka's settings, it travels inside the job graph.
 *
 * @param settings by the names of Confluent's clients, without their {@code schema.registry.}
 */
public record RegistryAccess(String url, Map<String, String> settings) implements Serializable {
  public static final String USER_INFO = "basic.auth.user.info";
  public static final String BEARER_TOKEN = "bearer.auth.token";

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

  @Nullable String authorization() {
    String login = settings.get(USER_INFO);
    if (login != null) {
      return "Basic " + Base64.getEncoder().encodeToString(login.strip().getBytes(UTF_8));
    }
    String token = settings.get(BEARER_TOKEN);
    return token == null ? null : "Bearer " + token.replaceAll("\\s", "");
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
