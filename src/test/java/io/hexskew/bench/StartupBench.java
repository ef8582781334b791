package io.hexskew.bench;

import static io.hexskew.bench.Bench.say;

import io.hexskew.testing.Cli;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Commands on an input so small that their time is that of starting and ending. */
record StartupBench(String servers, Path folder) {
  private static final int ROUNDS = 5;

  void run() throws Exception {
    Files.createDirectories(folder);
    Topic tiny =
        new Workload("tiny", Shape.ZIPF, 300, 12, 12, 12_000, Batching.USUAL).load(servers);
    Race race = new Race();
    Race.Runner own = race.enter("backfill", Backfill.KEYED, tiny);
    Race.Runner first = race.enter("backfill, no class archive", withoutArchive(), tiny);
    Race.Runner textbook = race.enter("textbook DataStream", Rival.TEXTBOOK, tiny);
    Backfill.KEYED.enterBaseline(race, tiny);
    race.run(ROUNDS);
    for (Race.Runner runner : List.of(own, first)) {
      say(
          "  %s against the textbook job: %.2fx the time",
          runner.name(), runner.seconds() / textbook.seconds());
    }

    List<String> topic = Cli.words("--bootstrap-servers", servers, "--topic", tiny.name());
    seconds(Cli.words("backfill", topic, "--out", "run"));
    time(round -> Cli.words("inspect", topic));
    time(round -> Cli.words("plan", "run", "--out", "plan-" + round));
    time(round -> Cli.words("diff", "run", "run"));
    tiny.delete();
  }

  private Backfill withoutArchive() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("without-archive"),
            "#!/bin/sh\nHEXSKEW_CACHE=off exec '%s' \"$@\"\n".formatted(Launched.release()));
    script.toFile().setExecutable(true);
    return new Backfill(List.of(), Needs.file(script));
  }

  private void time(IntFunction<List<String>> command) throws IOException {
    double[] times = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      times[round] = seconds(command.apply(round));
    }
    Arrays.sort(times);
    say(
        "  %-28s %6.2f s (%.2f to %.2f)",
        command.apply(0).get(0), times[ROUNDS / 2], times[0], times[ROUNDS - 1]);
  }

  private double seconds(List<String> command) throws IOException {
    long start = System.nanoTime();
    try (Launched process = new Launched(Launched.release(), folder, command)) {
      process.ended().ok();
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
