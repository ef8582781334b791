package io.hexskew.kafka;

import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import javax.security.auth.login.LoginException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Turns what Kafka's clients throw into a sentence that names the cause. */
public final class KafkaErrors {
  private static final Pattern NETWORK_FAILURE =
      Pattern.compile("java\\.net\\.(Connect|SocketTimeout|UnknownHost|NoRouteToHost)Exception");
  private static final String EXTRA_JARS =
      "A login module that Kafka does not bring needs its jar in HEXSKEW_CLASSPATH, or in Flink's usrlib/ and not lib/.";

  private KafkaErrors() {}

  /**
   * Waits for an admin call.
   *
   * @param doing what the call does, such as "describe topic rides"
   */
  public static <T> T get(Future<T> call, KafkaAccess access, String doing) {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw explain(e, access, doing);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  public static boolean isMissingTopic(Throwable failure) {
    return ExceptionUtils.indexOfType(failure, UnknownTopicOrPartitionException.class) >= 0;
  }

  /** Whether a consumer's failure is this topic's. Of a corrupt batch, only the message tells. */
  public static boolean names(KafkaException failure, String topic) {
    return failure instanceof TopicAuthorizationException refusal
        ? refusal.unauthorizedTopics().contains(topic)
        : Pattern.compile(" " + Pattern.quote(topic) + "-\\d+(?![\\w-])")
            .matcher(String.valueOf(failure.getMessage()))
            .find();
  }

  /** The sentence for a failure while {@code doing} something. */
  public static RuntimeException explain(Throwable failure, KafkaAccess access, String doing) {
    String cannot = cannot(access, doing);
    Throwable root = failure;
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      root = cause;
      if (cause instanceof InputException || cause instanceof FailureException) {
        return (RuntimeException) cause;
      }
      if (cause instanceof AuthorizationException) {
        return notAuthorized(access, doing, "An ACL on the " + resource(cause));
      }
      if (cause instanceof org.apache.kafka.common.errors.TimeoutException) {
        return new UnreachableException(
            cannot
                + "no broker answered within "
                + Words.span(access.timeout())
                + ". Check the address, that the brokers are up, and security.protocol in --kafka-config.");
      }
      String outage = outage(cause);
      if (outage != null) {
        return new UnreachableException(cannot + outage);
      }
      String mistake = mistake(cause);
      if (mistake != null) {
        return new InputException(cannot + mistake);
      }
    }
    return new FailureException(cannot + root.getMessage());
  }

  static InputException notAuthorized(KafkaAccess access, String doing, String acl) {
    return new InputException(
        cannot(access, doing)
            + "not authorized. "
            + acl
            + " is missing; docs/security.md lists those needed.");
  }

  static UnreachableException slowLookUp(KafkaAccess access, String topic) {
    return new UnreachableException(
        cannot(access, "look up a time in topic " + topic)
            + "no broker answered within "
            + Words.span(access.lookUpTimeout())
            + ". If they are up and merely slow, raise default.api.timeout.ms in --kafka-config.");
  }

  private static String cannot(KafkaAccess access, String doing) {
    return "Cannot " + doing + " at " + access.servers() + ": ";
  }

  private static String resource(Throwable refusal) {
    if (refusal instanceof TopicAuthorizationException) {
      return "topic";
    }
    if (refusal instanceof GroupAuthorizationException) {
      return "group";
    }
    return refusal instanceof TransactionalIdAuthorizationException
        ? "transactional id"
        : "cluster";
  }

  /** Outages that the client reports as wrong settings, and tells apart only in its message. */
  private static @Nullable String outage(Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    // On Kubernetes, a service without ready pods may have no address.
    if (cause instanceof ConfigException && message.startsWith("No resolvable bootstrap urls")) {
      return "no broker answered, since no such host is known. Check the address.";
    }
    if (cause instanceof LoginException && NETWORK_FAILURE.matcher(message).find()) {
      return "no broker answered, since the server that the login needs cannot be reached. Check sasl.oauthbearer.token.endpoint.url in --kafka-config.";
    }
    return null;
  }

  /** What the user got wrong, if that is what {@code cause} tells. */
  private static @Nullable String mistake(Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof UnknownTopicOrPartitionException) {
      return "the topic does not exist.";
    }
    if (cause instanceof InvalidTopicException) {
      return "that is not a legal topic name.";
    }
    if (cause instanceof SslAuthenticationException) {
      return "the TLS handshake failed ("
          + ExceptionUtils.getRootCause(cause).getMessage()
          + "). Check the trust store and client certificate in --kafka-config.";
    }
    if (cause instanceof IllegalSaslStateException) {
      return "that listener expects no SASL. Check the port, and security.protocol in --kafka-config.";
    }
    if (cause instanceof AuthenticationException) {
      return "authentication failed. Check the user name, password and sasl.mechanism in --kafka-config.";
    }
    if (cause instanceof UnsupportedVersionException) {
      return "these brokers are too old for that, or do not offer it.";
    }
    // A login module's own words may repeat its options.
    if (cause instanceof LoginException || message.contains("JAAS")) {
      return "the SASL login failed. Check sasl.mechanism and sasl.jaas.config in --kafka-config. With OAuth, check the token endpoint and the client's id and secret. "
          + EXTRA_JARS;
    }
    if (cause instanceof ConfigException && message.endsWith("could not be found.")) {
      return message + " " + EXTRA_JARS;
    }
    if (cause instanceof ConfigException || cause instanceof InvalidConfigurationException) {
      return message.endsWith(".") ? message : message + ".";
    }
    return null;
  }
}
