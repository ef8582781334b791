package io.hexskew.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.apache.kafka.common.config.SslConfigs.DEFAULT_SSL_KEYSTORE_TYPE;
import static org.apache.kafka.common.config.SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_KEYSTORE_KEY_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_KEY_PASSWORD_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG;

import io.hexskew.model.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Puts the key and trust stores that a client file names into its settings, as the PEM text that
 * Kafka reads in place of a file. Task managers then need no copy, and no key is written to disk.
 */
final class KeyStores {
  private static final String TRUST = "ssl.truststore";
  private static final String KEY = "ssl.keystore";
  private static final String PEM = "PEM";
  private static final Set<String> CARRIED_TYPES = Set.of("JKS", "PKCS12", PEM);

  private final Map<String, String> settings;

  private KeyStores(Map<String, String> settings) {
    this.settings = new HashMap<>(settings);
  }

  static Map<String, String> inline(Map<String, String> settings) {
    KeyStores stores = new KeyStores(settings);
    stores.carry(TRUST, stores::carryTrust);
    stores.carry(KEY, stores::carryKey);
    return stores.settings;
  }

  private interface Carrier {
    void carry(byte[] file) throws IOException, GeneralSecurityException;
  }

  private void carry(String store, Carrier carrier) {
    String location = settings.getOrDefault(store + ".location", "").strip();
    if (location.isEmpty() || !isCarried(store)) {
      return;
    }
    String cannot = "Cannot use " + location + ", the " + store + ".location of --kafka-config: ";
    try {
      carrier.carry(read(location, cannot));
    } catch (UnrecoverableKeyException e) {
      throw new InputException(cannot + SSL_KEY_PASSWORD_CONFIG + " does not open its key.");
    } catch (KeyStoreException e) {
      throw new InputException(cannot + e.getMessage() + ".");
    } catch (IOException | GeneralSecurityException e) {
      throw new InputException(
          cannot
              + (e.getCause() instanceof UnrecoverableKeyException
                  ? store + ".password is wrong."
                  : "it is not a " + type(store) + " file. Check " + store + ".type."));
    }
    settings.put(store + ".type", PEM);
    settings.remove(store + ".location");
    settings.remove(store + ".password");
  }

  /** Hardware tokens, other providers' formats and custom engines are left to read their own. */
  private boolean isCarried(String store) {
    return CARRIED_TYPES.contains(type(store))
        && !settings.containsKey(SSL_ENGINE_FACTORY_CLASS_CONFIG)
        && !settings
            .getOrDefault("security.protocol", "PLAINTEXT")
            .toUpperCase(Locale.ROOT)
            .contains("PLAINTEXT");
  }

  private void carryTrust(byte[] file) throws IOException, GeneralSecurityException {
    if (type(TRUST).equals(PEM)) {
      settings.put(SSL_TRUSTSTORE_CERTIFICATES_CONFIG, new String(file, US_ASCII));
      return;
    }
    KeyStore store = open(TRUST, file);
    List<Certificate> trusted = new ArrayList<>();
    for (String alias : Collections.list(store.aliases())) {
      Optional.ofNullable(store.getCertificate(alias)).ifPresent(trusted::add);
    }
    if (trusted.isEmpty()) {
      throw new KeyStoreException("it holds no certificate, or needs " + TRUST + ".password");
    }
    settings.put(SSL_TRUSTSTORE_CERTIFICATES_CONFIG, pem(trusted));
  }

  private void carryKey(byte[] file) throws IOException, GeneralSecurityException {
    if (type(KEY).equals(PEM)) {
      // Kafka picks the blocks that it wants from each.
      settings.put(SSL_KEYSTORE_KEY_CONFIG, new String(file, US_ASCII));
      settings.put(SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, new String(file, US_ASCII));
      return;
    }
    String storePassword = settings.get(KEY + ".password");
    if (storePassword == null) {
      throw new KeyStoreException(KEY + ".password is missing");
    }
    KeyStore store = open(KEY, file);
    String alias = onlyKey(store);
    char[] password =
        settings.getOrDefault(SSL_KEY_PASSWORD_CONFIG, storePassword).strip().toCharArray();
    settings.put(
        SSL_KEYSTORE_KEY_CONFIG, pem("PRIVATE KEY", store.getKey(alias, password).getEncoded()));
    settings.put(
        SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, pem(List.of(store.getCertificateChain(alias))));
    settings.remove(SSL_KEY_PASSWORD_CONFIG);
  }

  private static String onlyKey(KeyStore store) throws KeyStoreException {
    List<String> keys = new ArrayList<>();
    for (String alias : Collections.list(store.aliases())) {
      if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
        keys.add(alias);
      }
    }
    if (keys.size() != 1) {
      throw new KeyStoreException("it must hold one private key, and holds " + keys.size());
    }
    return keys.get(0);
  }

  private KeyStore open(String name, byte[] file) throws IOException, GeneralSecurityException {
    String password = settings.get(name + ".password");
    KeyStore store = KeyStore.getInstance(type(name));
    store.load(
        new ByteArrayInputStream(file), password == null ? null : password.strip().toCharArray());
    return store;
  }

  private String type(String store) {
    return settings
        .getOrDefault(store + ".type", DEFAULT_SSL_KEYSTORE_TYPE)
        .strip()
        .toUpperCase(Locale.ROOT);
  }

  private static byte[] read(String location, String cannot) {
    try {
      return Files.readAllBytes(Path.of(location));
    } catch (IOException | InvalidPathException e) {
      throw new InputException(cannot + "it is missing or not readable.");
    }
  }

  private static String pem(List<Certificate> certificates) throws CertificateEncodingException {
    StringBuilder text = new StringBuilder();
    for (Certificate certificate : certificates) {
      text.append(pem("CERTIFICATE", certificate.getEncoded()));
    }
    return text.toString();
  }

  private static String pem(String label, byte[] content) {
    return String.format(
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n",
        label, Base64.getMimeEncoder().encodeToString(content));
  }
}
