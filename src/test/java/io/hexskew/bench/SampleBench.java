package io.hexskew.bench;

import static io.hexskew.bench.Bench.say;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.plan.Planner;
import io.hexskew.plan.Plans;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a sample costs, and how near it comes to a full read. */
final class SampleBench {
  private static final Backfill SAMPLE = Backfill.of("--count", "sample");
  private static final int ROUNDS = 3;

  /** Runs of one topic by sample and by records. */
  private record Runs(String topic, RunFolder sample, RunFolder records) {}

  private final BrokerProcess broker;
  private final Path folder;

  SampleBench(BrokerProcess broker, Path folder) throws IOException {
    this.broker = broker;
    this.folder = Files.createDirectories(folder);
  }

  void run(Topic small, Topic large) throws Exception {
    time(small, large);
    long before = broker.bytesWritten();
    sample(large);
    long fetched = broker.bytesWritten() - before;
    say(
        "  the broker sent %.1f MB: %.2f%% of the topic's %.0f MB",
        fetched / 1e6, 100.0 * fetched / large.storedBytes(), large.storedBytes() / 1e6);
    Runs mixed = runs(large);
    compare("mixed batches", mixed);
    plan("mixed batches", mixed);

    long records = small.written().events();
    Topic inRuns = Workload.of("runs", Shape.ZIPF_IN_RUNS, 24, records).load(broker.servers());
    compare("one key a batch", runs(inRuns));
    inRuns.delete();

    for (Cause cause : CauseTopics.CAUSES) {
      Topic topic = CauseTopics.load(broker.servers(), cause, records / 20);
      Runs runs = runs(topic);
      say(
          "  a topic for %-14s by records %s, by sample %s",
          Words.name(cause) + ":", causes(runs.records(), topic), causes(runs.sample(), topic));
      if (cause == Cause.COLLISION) {
        plan("the collision", runs);
      }
      topic.delete();
    }
  }

  private void time(Topic small, Topic large) throws Exception {
    Contender sampler =
        topic -> {
          RunFolder run = sample(topic);
          return () -> new Digest(Results.events(run.windows(topic.name())), Digest.UNKNOWN);
        };
    Race race = new Race();
    Race.Runner own = race.enter("sample", sampler, large);
    Race.Runner bare = race.enter("bare consumer", Rival.BARE_CONSUMER, large);
    Race.Runner ownShort = race.enter("sample, short", sampler, small);
    Race.Runner bareShort = race.enter("bare consumer, short", Rival.BARE_CONSUMER, small);
    race.run(ROUNDS);
    say(
        "  for each further record, sample against bare consumer: %.3fx the time",
        (own.seconds() - ownShort.seconds()) / (bare.seconds() - bareShort.seconds()));
  }

  private static void compare(String name, Runs runs) {
    List<Window> sampled = runs.sample().windows(runs.topic());
    List<Window> exact = runs.records().windows(runs.topic());
    double[] errors =
        IntStream.range(0, exact.size())
            .mapToDouble(i -> 100 * (sampled.get(i).topCellShare() - exact.get(i).topCellShare()))
            .toArray();
    long held =
        IntStream.range(0, exact.size())
            .filter(
                i ->
                    sampled.get(i).sample() == null
                        || sampled
                            .get(i)
                            .sample()
                            .topCellShare()
                            .contains(exact.get(i).topCellShare()))
            .count();
    say(
        "  %s: partition counts %s, alerts %s",
        name,
        same(counts(sampled), counts(exact)),
        same(gist(runs.sample().alerts(runs.topic())), gist(runs.records().alerts(runs.topic()))));
    say(
        "  %s: top cell's share off by %.2f points over the run, %.2f in the worst window; %d of %d intervals hold",
        name,
        Math.abs(Arrays.stream(errors).average().orElseThrow()),
        Arrays.stream(errors).map(Math::abs).max().orElseThrow(),
        held,
        exact.size());
  }

  private static void plan(String name, Runs runs) {
    Map<String, RoutingTable> fromSample =
        Planner.plan(runs.sample(), null, Plans.DEFAULT).tables();
    Planner.plan(runs.records(), null, Plans.DEFAULT)
        .tables()
        .forEach(
            (id, table) -> {
              if (fromSample.containsKey(id)) {
                double exact = ratio(table, runs);
                double sampled = ratio(fromSample.get(id), runs);
                say(
                    "  %s, table %s: %.3f fair shares planned from the sample, %.3f from all records (%+.1f%%)",
                    name, id, sampled, exact, 100 * (sampled / exact - 1));
              }
            });
  }

  /** The busiest partition's fair shares, were all records routed by the table. */
  private static double ratio(RoutingTable table, Runs runs) {
    double[] loads = new double[table.partitions()];
    Results.cellTotals(runs.records(), runs.topic())
        .forEach(
            (cell, events) -> {
              int[] listed = table.list(cell);
              int[] partitions =
                  listed != null
                      ? listed
                      : new int[] {table.partition(Cells.hex(cell).getBytes(US_ASCII), null)};
              Arrays.stream(partitions)
                  .forEach(p -> loads[p] += (double) events / partitions.length);
            });
    return Arrays.stream(loads).max().orElseThrow() * loads.length / Arrays.stream(loads).sum();
  }

  private Runs runs(Topic topic) throws IOException {
    return new Runs(
        topic.name(),
        sample(topic),
        Backfill.KEYED.run(
            topic, Files.createTempDirectory(folder, "records"), Contender.HEAP_MEGABYTES));
  }

  private RunFolder sample(Topic topic) throws IOException {
    return SAMPLE.run(topic, Files.createTempDirectory(folder, "sample"), Contender.HEAP_MEGABYTES);
  }

  private static List<String> causes(RunFolder run, Topic topic) {
    return run.alerts(topic.name()).stream().map(a -> Words.name(a.cause())).distinct().toList();
  }

  private static List<String> counts(List<Window> windows) {
    return windows.stream().map(w -> w.start() + Arrays.toString(w.counts())).toList();
  }

  private static List<List<Object>> gist(List<Alert> alerts) {
    return alerts.stream()
        .map(
            a ->
                List.<Object>of(
                    a.id(), a.status(), a.at(), a.severity(), a.hotPartition(), a.cause()))
        .toList();
  }

  private static String same(List<?> sampled, List<?> exact) {
    return (sampled.equals(exact) ? "equal" : "DIFFERENT") + " (" + exact.size() + ")";
  }
}
