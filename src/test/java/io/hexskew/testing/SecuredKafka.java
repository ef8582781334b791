package io.hexskew.testing;

import io.hexskew.demo.Broker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;

/**
 * A broker that allows only what an ACL grants, with a SCRAM listener and one for client
 * certificates, both on TLS. The tests themselves use its plain listener, as a super user.
 */
public final class SecuredKafka implements AutoCloseable {
  public static final String PASSWORD = "scram-s3cret";
  public static final String STORE_PASSWORD = "store-s3cret";

  /** What every secret here contains. */
  public static final String SECRET = "s3cret";

  /** The user that the client certificate stands for. */
  public static final String CERTIFIED = "CN=client";

  /** An ACL. A name that ends in * is a prefix. */
  public record Grant(ResourceType type, String name, AclOperation operation) {}

  /** As under MSK IAM, the right to write to a topic does not bring that to be idempotent. */
  public static final class NoIdempotence extends StandardAuthorizer {
    @Override
    public AuthorizationResult authorizeByResourceType(
        AuthorizableRequestContext request, AclOperation operation, ResourceType type) {
      return AuthorizationResult.DENIED;
    }
  }

  private final String scram = "127.0.0.1:" + Broker.freePort();
  private final String mutual = "127.0.0.1:" + Broker.freePort();
  private final KeyStore server;
  private final KeyStore client;
  private final Kafka kafka;

  public SecuredKafka(Path folder) throws IOException, GeneralSecurityException {
    server = selfSigned(folder.resolve("server.p12"), "CN=server");
    client = selfSigned(folder.resolve("client.p12"), CERTIFIED);
    Map<String, String> settings = new HashMap<>();
    settings.put("listeners", "SASL_SSL://" + scram + ",SSL://" + mutual);
    settings.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL");
    settings.put("authorizer.class.name", NoIdempotence.class.getName());
    settings.put("super.users", "User:ANONYMOUS");
    settings.put("sasl.enabled.mechanisms", "SCRAM-SHA-512");
    settings.put(
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
        "org.apache.kafka.common.security.scram.ScramLoginModule required;");
    settings.put("listener.name.ssl.ssl.client.auth", "required");
    settings.put("ssl.keystore.location", folder.resolve("server.p12").toString());
    settings.put("ssl.keystore.password", STORE_PASSWORD);
    settings.put("ssl.truststore.location", folder.resolve("client.p12").toString());
    settings.put("ssl.truststore.password", STORE_PASSWORD);
    settings.put("log.cleaner.backoff.ms", "200");
    kafka = new Kafka(settings);
  }

  public Kafka kafka() {
    return kafka;
  }

  /** Makes a SCRAM user with exactly these ACLs, and returns its name. */
  public String user(Collection<Grant> grants) {
    String user = Kafka.name("user");
    ScramCredentialInfo strength = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
    Kafka.done(
        kafka
            .admin()
            .alterUserScramCredentials(
                List.of(new UserScramCredentialUpsertion(user, strength, PASSWORD)))
            .all());
    allow(user, grants);
    return user;
  }

  public void allow(String user, Collection<Grant> grants) {
    List<AclBinding> acls = grants.stream().map(grant -> acl(user, grant)).toList();
    Kafka.done(kafka.admin().createAcls(acls).all());
    // The broker applies the cluster's changes in order, so it has them once it has a later one.
    kafka.topic("after-acls", 1);
  }

  /** The lines of a client file for SCRAM, with a trust store of this type written to a folder. */
  public List<String> scramLines(Path folder, String type, String user, String password) {
    return Cli.words(
        "bootstrap.servers=" + scram,
        "security.protocol=SASL_SSL",
        "sasl.mechanism=SCRAM-SHA-512",
        "sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required username=\""
            + user
            + "\" password=\""
            + password
            + "\";",
        store(folder, "truststore", type, server));
  }

  /** The same for a client certificate. */
  public List<String> mutualLines(Path folder, String type) {
    return Cli.words(
        "bootstrap.servers=" + mutual,
        "security.protocol=SSL",
        store(folder, "truststore", type, server),
        store(folder, "keystore", type, client));
  }

  @Override
  public void close() {
    kafka.close();
  }

  private static AclBinding acl(String user, Grant grant) {
    PatternType pattern = grant.name().endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL;
    return new AclBinding(
        new ResourcePattern(grant.type(), grant.name().replace("*", ""), pattern),
        new AccessControlEntry("User:" + user, "*", grant.operation(), AclPermissionType.ALLOW));
  }

  private static List<String> store(Path folder, String role, String type, KeyStore source) {
    Path file = folder.resolve(role + "." + type);
    String prefix = "ssl." + role;
    List<String> lines =
        new ArrayList<>(List.of(prefix + ".location=" + file, prefix + ".type=" + type));
    boolean withKey = role.equals("keystore");
    try {
      java.security.Key key = source.getKey("own", STORE_PASSWORD.toCharArray());
      if (type.equals("PEM")) {
        Files.writeString(
            file,
            pem("CERTIFICATE", source.getCertificate("own").getEncoded())
                + (withKey ? pem("PRIVATE KEY", key.getEncoded()) : ""));
        return lines;
      }
      KeyStore store = KeyStore.getInstance(type);
      store.load(null, null);
      if (withKey) {
        store.setKeyEntry(
            "own", key, ("key-" + SECRET).toCharArray(), source.getCertificateChain("own"));
        lines.add("ssl.key.password=key-" + SECRET);
      } else {
        store.setCertificateEntry("broker", source.getCertificate("own"));
      }
      try (OutputStream out = Files.newOutputStream(file)) {
        store.store(out, STORE_PASSWORD.toCharArray());
      }
    } catch (IOException | GeneralSecurityException e) {
      throw new AssertionError(e);
    }
    lines.add(prefix + ".password=" + STORE_PASSWORD);
    return lines;
  }

  private static String pem(String label, byte[] content) {
    return "-----BEGIN "
        + label
        + "-----\n"
        + java.util.Base64.getEncoder().encodeToString(content)
        + "\n-----END "
        + label
        + "-----\n";
  }

  private static KeyStore selfSigned(Path file, String name)
      throws IOException, GeneralSecurityException {
    Program.run(
            Path.of(System.getProperty("java.home"), "bin", "keytool"),
            List.of(
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                "own",
                "-dname",
                name,
                "-ext",
                "SAN=IP:127.0.0.1"),
            List.of("-keystore", file, "-storepass", STORE_PASSWORD))
        .ok();
    return KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
  }
}
