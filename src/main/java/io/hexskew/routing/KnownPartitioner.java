package io.hexskew.routing;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.InputException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.kafka.common.utils.Utils;

/** The ways in which producers turn a key into a partition, the commonest first. */
public enum KnownPartitioner {
  /** The Java client and kafka-python. */
  MURMUR2,
  /** librdkafka: Python, .NET, Node and kcat. */
  CRC32,
  /** Sarama, and kafka-go's {@code Hash}. */
  FNV1A,
  /** Their "reference" variants. */
  FNV1A_REFERENCE,
  /** {@code h3 % n}. */
  MODULO,
  /** {@code floorMod(Long.hashCode(h3), n)}. */
  LONG_HASHCODE,
  /** Consistent hashing with virtual nodes. */
  RING;

  private static final int FNV_OFFSET = 0x811C9DC5;
  private static final int FNV_PRIME = 0x01000193;

  /** The partitioner with this {@link #label}, in any letter case. */
  public static KnownPartitioner named(String name) {
    for (KnownPartitioner known : values()) {
      if (known.label().equalsIgnoreCase(name.strip().replace('_', '-'))) {
        return known;
      }
    }
    String names =
        Arrays.stream(values()).map(KnownPartitioner::label).collect(Collectors.joining(", "));
    throw new InputException("There is no partitioner '" + name + "'. Use one of " + names + ".");
  }

  /** The name in options and in JSON. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Where a record with this key goes.
   *
   * @param cell the cell in the key. Where it is {@link Cells#NONE}, the partitioners that compute
   *     on the cell have nothing to go by and act as {@link #MURMUR2}
   */
  public int partition(byte[] key, long cell, int partitions) {
    return switch (this) {
      case MURMUR2 -> murmur2(key) % partitions;
      case CRC32 -> (int) (crc32(key) % partitions);
      case FNV1A -> Math.abs(fnv1a(key) % partitions);
      case FNV1A_REFERENCE -> (fnv1a(key) & Integer.MAX_VALUE) % partitions;
      case MODULO -> cell == Cells.NONE ? murmur2(key) % partitions : (int) (cell % partitions);
      case LONG_HASHCODE ->
          Math.floorMod(cell == Cells.NONE ? murmur2(key) : Long.hashCode(cell), partitions);
      case RING -> Ring.of(partitions).partition(murmur2(key));
    };
  }

  /** Kafka's hash, without its sign bit. */
  static int murmur2(byte[] bytes) {
    return Utils.murmur2(bytes) & Integer.MAX_VALUE;
  }

  private static long crc32(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return crc.getValue();
  }

  private static int fnv1a(byte[] bytes) {
    int hash = FNV_OFFSET;
    for (byte b : bytes) {
      hash = (hash ^ (b & 0xFF)) * FNV_PRIME;
    }
    return hash;
  }
}
