package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.apache.kafka.common.utils.Utils;

/**
 * A key that holds no cell. It is counted under an id made of the hashes that the commonest
 * partitioners go by, so that it can be placed on any number of partitions without its text: a set
 * sign bit, which no cell has, then 31 bits of Kafka's murmur2, then its CRC-32.
 */
public final class OpaqueKey {
  /** How much of a key is kept to name it. */
  public static final int SHOWN_BYTES = 128;

  private static final int FNV_OFFSET = 0x811C9DC5;
  private static final int FNV_PRIME = 0x01000193;

  private final long id;
  private final byte[] start;
  private final boolean masked;
  private final boolean cut;
  private final int fnv1aIfCut;

  /** Keeps the array, which must not change afterwards. A masked key never gives its text. */
  public OpaqueKey(byte[] key, boolean masked) {
    this.masked = masked;
    id = idOf(key);
    cut = key.length > SHOWN_BYTES;
    start = cut ? Arrays.copyOf(key, SHOWN_BYTES) : key;
    fnv1aIfCut = cut ? fnv1a(key) : 0;
  }

  public static long idOf(byte[] key) {
    CRC32 crc = new CRC32();
    crc.update(key, 0, key.length);
    return Long.MIN_VALUE | (long) Utils.murmur2(key) << 32 | crc.getValue();
  }

  /** Whether an id is an opaque key's, and so neither a cell nor none. */
  public static boolean isId(long id) {
    return id < 0;
  }

  /** Kafka's hash of the key, without its sign bit. */
  public static int murmur2(long id) {
    return (int) (id >>> 32) & Integer.MAX_VALUE;
  }

  public static long crc32(long id) {
    return id & 0xFFFF_FFFFL;
  }

  /** What stands for the key where its text may not. */
  public static String fingerprint(long id) {
    return "#" + Long.toHexString(id);
  }

  public static int fnv1a(byte[] key) {
    int hash = FNV_OFFSET;
    for (byte b : key) {
      hash = (hash ^ (b & 0xFF)) * FNV_PRIME;
    }
    return hash;
  }

  /** The hash of Go's clients, for which the id has no room. */
  public int fnv1a() {
    return cut ? fnv1aIfCut : fnv1a(start);
  }

  public long id() {
    return id;
  }

  /** Text as it is and other bytes in hex, with an ellipsis where the key was cut. */
  public String text() {
    if (masked) {
      return fingerprint(id);
    }
    String text = new String(start, UTF_8);
    if (cut && text.endsWith("\uFFFD")) {
      text = text.substring(0, text.length() - 1);
    }
    boolean binary = text.chars().anyMatch(c -> c == '\uFFFD' || c < '\t');
    return (binary ? "0x" + HexFormat.of().formatHex(start) : text) + (cut ? "…" : "");
  }
}
