package io.hexskew.bench;

import io.hexskew.model.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** The benchmarks behind {@code scripts/bench}. */
public final class Bench {
  private static final int ROUNDS = 3;
  private static final int HOUR = 12;
  private static final int WEEK = 2016;

  private enum Part {
    KEYED,
    RIVALS,
    SAMPLE,
    SKEW,
    CELLS,
    SPARSE,
    GROWTH,
    SHAPES,
    KEYS,
    ENCODINGS,
    TOPICS,
    CHURN,
    STARTUP,
    SCAN,
    SCAN_COST,
    FIELDS,
    GROUPS,
    WHY,
    LIVE,
    PLAN,
    MONTH,
    PLUGIN,
    HOLD
  }

  private final Path folder;
  private final BrokerProcess broker;
  private final String servers;
  private final Map<Workload, Topic> loaded = new HashMap<>();
  private double peak;

  private Bench(Path folder, BrokerProcess broker) {
    this.folder = folder;
    this.broker = broker;
    servers = broker.servers();
  }

  /** Takes the names of parts; none stands for all. */
  public static void main(String[] args) throws Exception {
    List<String> known = Stream.of(Part.values()).map(Words::name).toList();
    if (!known.containsAll(List.of(args))) {
      System.err.println("The benchmarks are: " + String.join(", ", known) + ".");
      System.exit(2);
    }
    say(
        "%d cores, Java %s, %d MB of heap",
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        Runtime.getRuntime().maxMemory() >> 20);
    Path folder = Files.createTempDirectory("hexskew-bench");
    try (BrokerProcess broker = new BrokerProcess(folder.resolve("broker"))) {
      Bench bench = new Bench(folder, broker);
      for (Part part : Part.values()) {
        if (args.length == 0 || List.of(args).contains(Words.name(part))) {
          say("%n%s", Words.name(part));
          bench.run(part);
        }
      }
    }
  }

  static void say(String format, Object... figures) {
    System.out.println(String.format(Locale.ROOT, format, figures));
  }

  private void run(Part part) throws Exception {
    switch (part) {
      case KEYED -> keyed();
      case RIVALS -> rivals();
      case SAMPLE -> new SampleBench(broker, folder.resolve("sample")).run(small(), large());
      case SKEW -> skew();
      case CELLS -> cells();
      case SPARSE -> sparse();
      case GROWTH -> growth();
      case SHAPES -> shapes();
      case KEYS -> new KeysBench(servers).keys();
      case ENCODINGS -> new KeysBench(servers).encodings(folder);
      case TOPICS -> new TopicsBench(servers, folder.resolve("topics")).run();
      case CHURN -> new ChurnBench(servers, folder.resolve("churn")).run();
      case STARTUP -> new StartupBench(servers, folder.resolve("startup")).run();
      case SCAN -> new ScanBench(servers, folder.resolve("scan")).run();
      case SCAN_COST -> new ScanCostBench(broker, folder.resolve("scan-cost")).run();
      case FIELDS -> new FieldsBench(broker, folder.resolve("fields")).run();
      case GROUPS -> GroupsBench.requests(folder.resolve("groups"));
      case WHY -> GroupsBench.time(folder.resolve("why"));
      case LIVE -> live();
      case PLAN -> PlanBench.run(folder.resolve("plan"));
      case MONTH -> LongRunBench.run(folder.resolve("month"));
      case PLUGIN -> PluginBench.run(servers);
      case HOLD -> HoldBench.run(servers, folder.resolve("hold"));
    }
  }

  private void keyed() throws Exception {
    Race race = new Race();
    Race.Runner bare = race.enter("bare consumer", Rival.BARE_CONSUMER, large());
    Race.Runner own = race.enter("hexskew", Backfill.KEYED, large());
    Race.Runner textbook = race.enter("textbook DataStream", Rival.TEXTBOOK, large());
    Race.Runner bareShort = race.enter("bare consumer, short", Rival.BARE_CONSUMER, small());
    Race.Runner ownShort = race.enter("hexskew, short", Backfill.KEYED, small());
    List<Race.Runner> others = new ArrayList<>(List.of(bare, textbook));
    Backfill.KEYED.enterBaseline(race, large()).ifPresent(others::add);
    race.run(ROUNDS);
    others.forEach(other -> compare(own, other));
    compare(ownShort, bareShort);
    say(
        "  for each further record, hexskew against bare consumer: %.2fx the rate",
        (bare.seconds() - bareShort.seconds()) / (own.seconds() - ownShort.seconds()));
    peak = own.rate();
  }

  /** Two more ways to do the same in Flink. */
  private void rivals() throws Exception {
    Race race = new Race();
    Race.Runner own = race.enter("hexskew", Backfill.KEYED, large());
    Race.Runner stock = race.enter("stock KafkaSource", Rival.STOCK_SOURCE, large());
    Race.Runner sql = race.enter("Flink SQL", Rival.SQL, large());
    race.run(ROUNDS);
    compare(own, stock);
    compare(own, sql);
  }

  private void skew() throws Exception {
    Race race = new Race();
    Race.Runner hot =
        race.enter(
            "90% in one cell",
            Backfill.KEYED, topic(Workload.of("one-cell", Shape.ONE_CELL, HOUR, 20_000_000)));
    Race.Runner even =
        race.enter(
            "evenly spread cells",
            Backfill.KEYED,
            topic(Workload.of("spread", Shape.SPREAD, HOUR, 20_000_000)));
    race.run(ROUNDS);
    compare(hot, even);
    Stream.of(hot, even).map(Race.Runner::topic).forEach(Topic::delete);
  }

  private void cells() throws Exception {
    Race race = new Race();
    Topic topic =
        topic(
            new Workload(
                "million", Shape.EVERY_CELL, 1_000_000, 1_000, HOUR, 24_000_000, Batching.USUAL));
    Race.Runner runner = race.enter("a million cells a window", Backfill.KEYED, topic);
    race.run(1);
    heap(runner);
    topic.delete();
  }

  /** Many windows with few records each. */
  private void sparse() throws Exception {
    Race race = new Race();
    Race.Runner own = race.enter("a week", Backfill.KEYED, week());
    Optional<Race.Runner> baseline = Backfill.KEYED.enterBaseline(race, week());
    race.run(ROUNDS);
    baseline.ifPresent(other -> compareTime(own, other));
  }

  private void growth() throws Exception {
    Topic week = week();
    Topic dense = topic(Workload.of("dense-week", Shape.ZIPF, WEEK, 40_000_000));
    Topic tenWeeks = topic(Workload.of("ten-weeks", Shape.ZIPF, 10 * WEEK, 40_000_000));
    Race race = new Race();
    Race.Runner base = race.enter("a week", Backfill.KEYED, week);
    Race.Runner records = race.enter("ten times the records", Backfill.KEYED, dense);
    Race.Runner history = race.enter("ten times the history", Backfill.KEYED, tenWeeks);
    Race.Runner offsets = race.enter("a week by offsets", Backfill.OFFSETS, week);
    Race.Runner more = race.enter("ten times the offsets", Backfill.OFFSETS, dense);
    race.run(ROUNDS);
    compareTime(records, base);
    compareTime(history, base);
    compareTime(more, offsets);
    for (Race.Runner runner : List.of(base, records, history)) {
      heap(runner);
    }
    Stream.of(week, dense, tenWeeks).forEach(Topic::delete);
  }

  /** Topics unlike the usual one, each against the bare consumer. */
  private void shapes() throws Exception {
    int batch = Workload.BATCH_BYTES;
    for (Workload workload :
        List.of(
            new Workload(
                "500-partitions", Shape.ZIPF, 10_000, 500, HOUR, 20_000_000, Batching.USUAL),
            Workload.of("uncompressed", Shape.ZIPF, HOUR, 20_000_000)
                .in(new Batching("none", batch, 0)),
            Workload.of("zstd", Shape.ZIPF, HOUR, 20_000_000).in(new Batching("zstd", batch, 0)),
            Workload.of("2-kb-values", Shape.ZIPF, HOUR, 2_000_000)
                .in(new Batching("lz4", batch, 2_048)),
            Workload.of("batches-of-one", Shape.ZIPF, HOUR, 500_000)
                .in(new Batching("none", 0, 0)))) {
      Topic topic = topic(workload);
      Race race = new Race();
      Race.Runner own = race.enter(workload.name(), Backfill.KEYED, topic);
      Race.Runner bare = race.enter("bare consumer", Rival.BARE_CONSUMER, topic);
      race.run(ROUNDS);
      compare(own, bare);
      topic.delete();
    }
  }

  private void live() throws Exception {
    if (peak == 0) {
      Race race = new Race();
      Race.Runner own = race.enter("hexskew", Backfill.KEYED, large());
      race.run(1);
      peak = own.rate();
    }
    new LiveBench(servers, peak / 2).run(folder.resolve("state"));
  }

  private Topic week() {
    return topic(Workload.of("week", Shape.ZIPF, WEEK, 4_000_000));
  }

  private Topic small() {
    return topic(Workload.of("small", Shape.ZIPF, HOUR, 20_000_000));
  }

  private Topic large() {
    return topic(Workload.of("large", Shape.ZIPF, HOUR, 100_000_000));
  }

  private Topic topic(Workload workload) {
    return loaded.computeIfAbsent(workload, unloaded -> unloaded.load(servers));
  }

  static void compare(Race.Runner one, Race.Runner other) {
    say("  %s against %s: %.2fx the rate", one.name(), other.name(), one.rate() / other.rate());
  }

  private static void compareTime(Race.Runner one, Race.Runner other) {
    say(
        "  %s against %s: %.2fx the time",
        one.name(), other.name(), one.seconds() / other.seconds());
  }

  private static void heap(Race.Runner runner) throws Exception {
    AtomicReference<Callable<Digest>> counted = new AtomicReference<>();
    long peak =
        Heap.peakOf(() -> counted.getAndSet(Backfill.KEYED.inThisProcess().count(runner.topic())));
    Race.check(counted.get().call(), runner.topic());
    say("  %s: at most %d MB of live heap", runner.name(), peak);
  }
}
