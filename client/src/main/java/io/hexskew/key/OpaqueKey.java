package io.hexskew.key;

import java.util.zip.CRC32;
import org.apache.kafka.common.utils.Utils;

/**
 * A key that holds no cell. It is counted under an id made of the hashes that the commonest
 * partitioners go by, so that it can be placed on any number of partitions without its text: a set
 * sign bit, which no cell has, then 31 bits of Kafka's murmur2, then its CRC-32.
 */
public final class OpaqueKey {
  private static final int FNV_OFFSET = 0x811C9DC5;
  private static final int FNV_PRIME = 0x01000193;

  private OpaqueKey() {}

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
}
