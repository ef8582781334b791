package io.hexskew.key;

import io.hexskew.model.TopKey;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Names keys without giving them away. A mask is an HMAC of the key's id, so it is the same for as
 * long as the secret is, and without the secret a guessed key cannot be checked against it. Since
 * it needs only the id, keys that were counted before masking began get the same mask.
 *
 * <p>Like Kafka's logins, the secret travels inside the job graph and is in no checkpoint.
 */
public final class KeyMask implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String ALGORITHM = "HmacSHA256";
  private static final String PREFIX = "masked:";
  private static final String ID_PREFIX = "ffff";
  private static final int BYTES = 6;
  private static final Pattern MASK = Pattern.compile(PREFIX + "[0-9a-f]{" + 2 * BYTES + "}");

  private final byte[] secret;

  public KeyMask(byte[] secret) {
    this.secret = secret.clone();
  }

  public static boolean isMask(String text) {
    return MASK.matcher(text).matches();
  }

  /** What is shown as the id of a masked key. Its real id is two hashes that can be reversed. */
  public static String shownId(String mask) {
    return ID_PREFIX + mask.substring(PREFIX.length());
  }

  /** What stands for a key whose text is not known, from the id that results show. */
  public static String nameOf(long shownId) {
    String hex = Long.toHexString(shownId);
    return hex.startsWith(ID_PREFIX)
        ? PREFIX + hex.substring(ID_PREFIX.length())
        : OpaqueKey.fingerprint(shownId);
  }

  /** The mask of the {@link OpaqueKey} with this id. */
  public String of(long id) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret, ALGORITHM));
      byte[] hash = mac.doFinal(ByteBuffer.allocate(Long.BYTES).putLong(id).array());
      return PREFIX + HexFormat.of().formatHex(hash, 0, BYTES);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
    }
  }

  /** The same figures under the key's mask. One that is masked already stays as it is. */
  public TopKey apply(TopKey key) {
    if (isMask(key.key())) {
      return key;
    }
    String mask = of(Long.parseUnsignedLong(key.id(), 16));
    return new TopKey(
        mask,
        shownId(mask),
        key.partition(),
        key.events(),
        key.share(),
        key.bytes(),
        key.shareInterval());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof KeyMask mask && Arrays.equals(secret, mask.secret);
  }

  /** Constant, because the default {@code toString} prints it. */
  @Override
  public int hashCode() {
    return 0;
  }
}
