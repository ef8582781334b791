package io.hexskew.kafka;

import java.security.Provider;
import java.security.Security;
import java.util.Map;
import java.util.UUID;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslClientFactory;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslClient;
import org.apache.kafka.common.security.scram.internals.ScramSaslClient;
import org.jspecify.annotations.Nullable;

/**
 * Kafka registers its SASL mechanisms with the whole JVM, and the first job to do so wins. Its
 * OAUTHBEARER refuses the clients of any other class loader, and once Flink has closed that job's
 * loader, SCRAM fails on any class that it had not yet needed. So each job puts a provider in front
 * that serves its own clients and passes over all others.
 */
final class SaslProviders {
  private static final String PREFIX = "hexskew SASL ";
  private static final Provider OWN = new OwnProvider();

  private SaslProviders() {}

  /** Also removes the providers of jobs that have ended, which would keep their classes alive. */
  static synchronized void register() {
    if (Security.getProvider(OWN.getName()) != null) {
      return;
    }
    for (Provider provider : Security.getProviders()) {
      Class<?> type = provider.getClass();
      // A closed class loader no longer finds even the files that it has loaded.
      if (provider.getName().startsWith(PREFIX)
          && type.getResource("SaslProviders.class") == null) {
        Security.removeProvider(provider.getName());
      }
    }
    Security.insertProviderAt(OWN, 1);
  }

  private static final class OwnProvider extends Provider {
    private static final long serialVersionUID = 1L;

    OwnProvider() {
      super(PREFIX + UUID.randomUUID(), "1", "Kafka's SASL clients, for one class loader");
      offer(new ScramSaslClient.ScramSaslClientFactory());
      offer(new OAuthBearerSaslClient.OAuthBearerSaslClientFactory());
    }

    private void offer(SaslClientFactory kafkas) {
      // Loaded now: other jobs' clients come by after this job's loader is closed.
      SaslClientFactory own = new OwnClientsOnly(kafkas, AuthenticateCallbackHandler.class);
      for (String mechanism : kafkas.getMechanismNames(Map.of())) {
        putService(
            new Service(
                this, "SaslClientFactory", mechanism, own.getClass().getName(), null, null) {
              @Override
              public Object newInstance(@Nullable Object unused) {
                return own;
              }
            });
      }
    }
  }

  private record OwnClientsOnly(SaslClientFactory kafkas, Class<?> ownHandlers)
      implements SaslClientFactory {
    @Override
    public @Nullable SaslClient createSaslClient(
        String[] mechanisms,
        String authorizationId,
        String protocol,
        String server,
        Map<String, ?> properties,
        CallbackHandler handler)
        throws SaslException {
      return ownHandlers.isInstance(handler)
          ? kafkas.createSaslClient(
              mechanisms, authorizationId, protocol, server, properties, handler)
          : null;
    }

    @Override
    public String[] getMechanismNames(Map<String, ?> properties) {
      return kafkas.getMechanismNames(properties);
    }
  }
}
