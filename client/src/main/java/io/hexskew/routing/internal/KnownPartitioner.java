package io.hexskew.routing.internal;

import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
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
    if (this == MURMUR2) {
      // The commonest by far, and asked for every record that a producer sends.
      return murmur2(key) % partitions;
    }
    long number = cell > Cells.NONE ? Grid.of(cell).number(cell) : Cells.NONE;
    switch (this) {
      case CRC32:
        return place(crc32(key), partitions);
      case FNV1A:
      case FNV1A_REFERENCE:
        return place(OpaqueKey.fnv1a(key), partitions);
      case MODULO:
        return place(number == Cells.NONE ? murmur2(key) : number, partitions);
      case LONG_HASHCODE:
        return place(number == Cells.NONE ? murmur2(key) : Long.hashCode(number), partitions);
      default:
        return place(murmur2(key), partitions);
    }
  }

  /** The same for an {@link OpaqueKey}, without its text. */
  public int partition(long id, int fnv1a, int partitions) {
    if (this == FNV1A || this == FNV1A_REFERENCE) {
      return place(fnv1a, partitions);
    }
    return place(this == CRC32 ? OpaqueKey.crc32(id) : OpaqueKey.murmur2(id), partitions);
  }

  private int place(long hash, int partitions) {
    switch (this) {
      case FNV1A:
        return Math.abs((int) hash % partitions);
      case FNV1A_REFERENCE:
        return ((int) hash & Integer.MAX_VALUE) % partitions;
      case RING:
        return Ring.partition((int) hash, partitions);
      default:
        return Math.floorMod(hash, partitions);
    }
  }

  /** Kafka's hash, without its sign bit. */
  public static int murmur2(byte[] bytes) {
    return Utils.murmur2(bytes) & Integer.MAX_VALUE;
  }

  private static long crc32(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return crc.getValue();
  }
}
