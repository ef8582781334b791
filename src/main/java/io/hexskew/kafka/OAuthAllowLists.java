package io.hexskew.kafka;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.SaslConfigs;

/**
 * Kafka's client fetches tokens only from what two system properties list, and they list nothing by
 * default. What the user's own client file names is put there. A list that whoever runs the JVM has
 * set stays as it is, and Kafka then names it in its refusal.
 */
final class OAuthAllowLists {
  private static final Map<String, List<String>> SETTINGS_BY_LIST =
      Map.of(
          "org.apache.kafka.sasl.oauthbearer.allowed.urls",
          List.of(SaslConfigs.SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL),
          "org.apache.kafka.sasl.oauthbearer.allowed.files",
          List.of(
              SaslConfigs.SASL_OAUTHBEARER_ASSERTION_FILE,
              SaslConfigs.SASL_OAUTHBEARER_ASSERTION_PRIVATE_KEY_FILE,
              SaslConfigs.SASL_OAUTHBEARER_ASSERTION_TEMPLATE_FILE));

  private OAuthAllowLists() {}

  static void admit(Map<String, String> settings) {
    SETTINGS_BY_LIST.forEach(
        (list, keys) ->
            keys.stream()
                .map(settings::get)
                .filter(Objects::nonNull)
                .forEach(resource -> admit(list, resource.strip())));
  }

  private static void admit(String list, String resource) {
    // Jobs on one cluster have classes of their own, so this memory and its lock are the JVM's.
    String asLeft = "io.hexskew." + list;
    synchronized (System.getProperties()) {
      String listed = System.getProperty(list);
      if (Objects.equals(listed, System.getProperty(asLeft))) {
        String longer =
            Stream.concat(
                    Stream.ofNullable(listed).flatMap(all -> Stream.of(all.split(","))),
                    Stream.of(resource))
                .distinct()
                .collect(Collectors.joining(","));
        System.setProperty(list, longer);
        System.setProperty(asLeft, longer);
      }
    }
  }
}
