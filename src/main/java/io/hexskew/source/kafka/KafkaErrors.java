package io.hexskew.source.kafka;

import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Turns what Kafka's clients throw into a sentence that names the cause. */
public final class KafkaErrors {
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

  /** The sentence for a failure while {@code doing} something. */
  public static RuntimeException explain(Throwable failure, KafkaAccess access, String doing) {
    String cannot = "Cannot " + doing + " at " + access.servers() + ": ";
    Throwable root = failure;
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      root = cause;
      if (cause instanceof InputException || cause instanceof FailureException) {
        return (RuntimeException) cause;
      }
      if (cause instanceof UnknownTopicOrPartitionException) {
        return new InputException(cannot + "the topic does not exist.");
      }
      if (cause instanceof InvalidTopicException) {
        return new InputException(cannot + "that is not a legal topic name.");
      }
      if (cause instanceof SaslAuthenticationException) {
        return new InputException(
            cannot
                + "authentication failed. Check the user name, password and sasl.mechanism in --kafka-config.");
      }
      if (cause instanceof SslAuthenticationException) {
        return new InputException(
            cannot
                + "the TLS handshake failed. Check the trust store and client certificate in --kafka-config.");
      }
      if (cause instanceof AuthorizationException) {
        return new InputException(
            cannot + "not authorized. An ACL is missing; docs/security.md lists those needed.");
      }
      if (cause instanceof org.apache.kafka.common.errors.TimeoutException) {
        return new FailureException(
            cannot
                + "no broker answered within "
                + Words.span(KafkaAccess.TIMEOUT)
                + ". Check the address, that the brokers are up, and security.protocol in --kafka-config.");
      }
      if (cause instanceof ConfigException) {
        return new InputException(cannot + cause.getMessage() + ".");
      }
    }
    return new FailureException(cannot + root.getMessage());
  }
}
