package io.hexskew.kafka;

import java.security.Provider;
import java.security.Security;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslClientProvider;
import org.apache.kafka.common.security.scram.internals.ScramSaslClientProvider;

/**
 * Kafka registers its SASL mechanisms with the whole JVM, and the first job to do so wins. Once
 * Flink has closed that job's class loader, they fail on any class that they had not yet needed:
 * one wrong password would lock every later job out.
 */
final class SaslProviders {
  private SaslProviders() {}

  /** Puts this job's mechanisms in the place of those whose job has ended. */
  static void replaceOrphans() {
    for (Provider provider : Security.getProviders()) {
      replace(provider, ScramSaslClientProvider.class, ScramSaslClientProvider::initialize);
      replace(
          provider, OAuthBearerSaslClientProvider.class, OAuthBearerSaslClientProvider::initialize);
    }
  }

  private static void replace(Provider provider, Class<?> ours, Runnable register) {
    Class<?> theirs = provider.getClass();
    // A closed class loader no longer finds even the files that it has loaded.
    if (theirs.getName().equals(ours.getName())
        && theirs.getResource(ours.getSimpleName() + ".class") == null) {
      Security.removeProvider(provider.getName());
      register.run();
    }
  }
}
