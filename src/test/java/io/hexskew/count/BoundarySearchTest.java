package io.hexskew.count;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.model.Tumbling;
import io.hexskew.testing.Arrivals;
import io.hexskew.testing.History;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class BoundarySearchTest {
  private static final Tolerance TOLERANCE =
      Tolerance.of(new Tumbling(Arrivals.WINDOW), Duration.ofSeconds(30));

  @Property(tries = 40, seed = "10", shrinking = ShrinkingMode.OFF)
  void findsWhereATimeFallsFromAnyGuessInAFewReads(@ForAll long seed) {
    Random random = new Random(seed);
    Arrivals log =
        new Arrivals(History.minute(0), seed)
            .device(0, 0, 240, 0.5, 0)
            .device(0, 0, 240, 20, 180)
            .device(0, 0, 240, 20, -90);
    for (int uploads = 0; uploads < 20; uploads++) {
      log.upload(0, random.nextInt(230), 50, 0.1, 120);
    }
    long[] stamps = log.stamps(0);
    long time = log.at(5 + random.nextInt(230));

    BoundarySearch search =
        new BoundarySearch(
            time,
            0,
            random.nextInt(stamps.length),
            new BoundarySearch.Log(0, stamps.length, log.at(1000)),
            TOLERANCE,
            BoundarySearch.FAR);
    int reads = 0;
    for (; !search.isDone(); reads++) {
      search.narrow(
          LongStream.range(search.from(), search.to()).toArray(),
          Arrays.copyOfRange(stamps, (int) search.from(), (int) search.to()));
    }

    assertThat(log.inOrder().get((int) search.offset()).time()).isCloseTo(time, within(3_000L));
    assertThat(reads).isLessThan(16);
  }
}
