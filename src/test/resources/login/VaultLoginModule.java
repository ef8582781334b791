package com.example;

import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** A user's own login. As that of MSK IAM, it is a module and a handler on Kafka's own classes. */
public class VaultLoginModule extends PlainLoginModule {
  public static class Handler implements AuthenticateCallbackHandler {
    @Override
    public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> jaas) {}

    @Override
    public void handle(Callback[] callbacks) {
      for (Callback callback : callbacks) {
        if (callback instanceof NameCallback name) {
          name.setName("vault");
        } else if (callback instanceof PasswordCallback password) {
          password.setPassword("vault-s3cret".toCharArray());
        }
      }
    }

    @Override
    public void close() {}
  }
}
