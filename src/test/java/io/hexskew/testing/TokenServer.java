package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.hexskew.model.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;

/** An OAuth server on loopback. It gives one client signed tokens, and brokers the key to them. */
public final class TokenServer implements AutoCloseable {
  public static final String CLIENT = "hexskew";
  public static final String CLIENT_SECRET = "oauth-" + SecuredKafka.SECRET;
  public static final String AUDIENCE = "kafka";

  private final KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  public TokenServer() throws IOException, GeneralSecurityException {
    RSAPublicKey key = (RSAPublicKey) keys.getPublic();
    Map<String, String> published =
        Map.of(
            "kty",
            "RSA",
            "kid",
            "only",
            "n",
            unsigned(key.getModulus()),
            "e",
            unsigned(key.getPublicExponent()));
    server.createContext("/keys", call -> answer(call, 200, Map.of("keys", List.of(published))));
    server.createContext("/token", this::issue);
    server.start();
  }

  /** {@code /keys}, or any path that starts with {@code /token}. */
  public String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void issue(HttpExchange call) throws IOException {
    String right =
        "Basic "
            + Base64.getEncoder().encodeToString((CLIENT + ":" + CLIENT_SECRET).getBytes(UTF_8));
    if (right.equals(call.getRequestHeaders().getFirst("Authorization"))) {
      answer(call, 200, Map.of("access_token", token(), "token_type", "Bearer"));
    } else {
      answer(call, 401, Map.of("error", "invalid_client"));
    }
  }

  private String token() throws IOException {
    long now = Instant.now().getEpochSecond();
    String claims =
        part(Map.of("alg", "RS256", "kid", "only"))
            + "."
            + part(Map.of("sub", CLIENT, "aud", AUDIENCE, "iat", now, "exp", now + 3600));
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initSign(keys.getPrivate());
      signature.update(claims.getBytes(UTF_8));
      return claims + "." + encode(signature.sign());
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  private static void answer(HttpExchange call, int status, Object body) throws IOException {
    try (call) {
      byte[] json = Json.write(body).getBytes(UTF_8);
      call.sendResponseHeaders(status, json.length);
      call.getResponseBody().write(json);
    }
  }

  private static String part(Object json) {
    return encode(Json.write(json).getBytes(UTF_8));
  }

  private static String unsigned(BigInteger number) {
    byte[] bytes = number.toByteArray();
    return encode(bytes[0] == 0 ? ArrayUtils.remove(bytes, 0) : bytes);
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
