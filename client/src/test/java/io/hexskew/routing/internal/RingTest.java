package io.hexskew.routing.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RingTest {
  @Test
  void eachCountPlacesAsARingOfItsOwnPointsWould() {
    NavigableMap<Integer, Integer> points = new TreeMap<>();
    Random random = new Random(1);
    for (int partitions = 1; partitions <= 40; partitions++) {
      for (int node = 0; node < 256; node++) {
        points.putIfAbsent(
            KnownPartitioner.murmur2((partitions - 1 + "-" + node).getBytes(US_ASCII)),
            partitions - 1);
      }
      for (int i = 0; i < 500; i++) {
        int position = i == 0 ? Integer.MAX_VALUE : random.nextInt(Integer.MAX_VALUE);
        assertThat(Ring.partition(position, partitions))
            .isEqualTo(
                Objects.requireNonNullElse(points.ceilingEntry(position), points.firstEntry())
                    .getValue());
      }
    }
  }

  /** A ring for each count would take 1 GB in points alone. */
  @Test
  void tryingAThousandCountsTakesLittleMemory() {
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = thread.getCurrentThreadAllocatedBytes();
    for (int partitions = 1; partitions <= 1000; partitions++) {
      KnownPartitioner.RING.partition(new byte[] {1}, 0, partitions);
    }

    assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000_000);
  }
}
