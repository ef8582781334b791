package io.hexskew.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs contenders in turn, round after round, and checks each one's counts every time. */
final class Race {
  private final List<Runner> runners = new ArrayList<>();

  /** A contender on a topic, and its time in each round. */
  record Runner(String name, Contender contender, Topic topic, List<Double> times) {
    double seconds() {
      return times.stream().sorted().toList().get(times.size() / 2);
    }

    /** Records a second. */
    double rate() {
      return topic.written().events() / seconds();
    }
  }

  Runner enter(String name, Contender contender, Topic topic) {
    Runner runner = new Runner(name, contender, topic, new ArrayList<>());
    runners.add(runner);
    return runner;
  }

  /** Runs the rounds and prints the medians. */
  void run(int rounds) throws Exception {
    for (int round = 0; round < rounds; round++) {
      for (Runner runner : runners) {
        runner.times.add(time(runner.contender, runner.topic));
      }
    }
    for (Runner runner : runners) {
      Bench.say(
          "  %-28s %6.1f s (%.1f to %.1f) %6.2f M records/s",
          runner.name,
          runner.seconds(),
          Collections.min(runner.times),
          Collections.max(runner.times),
          runner.rate() / 1e6);
    }
  }

  private static double time(Contender contender, Topic topic) throws Exception {

    long start = System.nanoTime();
    Callable<Digest> counted = contender.count(topic);
    double seconds = (System.nanoTime() - start) / 1e9;
    check(counted.call(), topic);
    return seconds;
  }

  static void check(Digest counted, Topic topic) {
    assertThat(counted.events()).as("records counted").isEqualTo(topic.written().events());
    assertThat(counted.checksum()).as("checksum").isIn(Digest.UNKNOWN, topic.written().checksum());
  }
}
