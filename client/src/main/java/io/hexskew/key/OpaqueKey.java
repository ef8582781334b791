package io.hexskew.key;

import java.util.zip.CRC32;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A key that holds no cell. It is counted under an id made of the hashes that the commonest
 * partitioners go by, so that it can be placed on any number of partitions without its text: a set
 * sign bit, which no cell has, then 31 bits of Kafka's murmur2, then its CRC-32.
 */
public final class OpaqueKey {
  /** A table of counts keeps the text of a longer key in place of its bytes. */
  private static final int KEPT_BYTES = 128;

  /** Not even a buffer of records keeps more. */
  private static final int BUFFERED_BYTES = 4096;

  private static final int FNV_OFFSET = 0x811C9DC5;
  private static final int FNV_PRIME = 0x01000193;

  private final long id;
  private final Namer namer;
  private byte[] bytes;
  private @Nullable String text;
  private int fnv1a;

  /** Works out a key's text, which few keys are busy enough to need. */
  public interface Namer {
    String text(long id, byte[] key);
  }

  /** Keeps the array, which must not change afterwards. */
  public OpaqueKey(byte[] key, Namer namer) {
    this.id = idOf(key);
    this.namer = namer;
    this.bytes = key;
    if (key.length > BUFFERED_BYTES) {
      name();
    }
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

  /** How routing tables spell an id. A short key can be recovered from it, so it is no mask. */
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
    return text == null ? fnv1a(bytes) : fnv1a;
  }

  public long id() {
    return id;
  }

  /** This key, in bounded memory. */
  public OpaqueKey compact() {
    if (bytes.length > KEPT_BYTES) {
      name();
    }
    return this;
  }

  public String text() {
    return text == null ? namer.text(id, bytes) : text;
  }

  private void name() {
    fnv1a = fnv1a(bytes);
    text = namer.text(id, bytes);
    bytes = new byte[0];
  }
}
