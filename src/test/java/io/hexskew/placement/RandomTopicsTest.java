package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.SplitBy;
import io.hexskew.routing.internal.KnownPartitioner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Topics from random combinations of key, placing field, hash and partition count. */
@Tag("long")
class RandomTopicsTest {
  private static final int TOPICS = 300;
  private static final int RECORDS = 4000;
  private static final int LATER_RECORDS = 20_000;

  @Test
  void namesWhatPlacedTheRecordsOrNothing_andANamedSplitEndsTheSkew() {
    List<String> missed = new ArrayList<>();
    int hotKeys = 0;
    int splits = 0;
    for (int seed = 0; seed < TOPICS; seed++) {
      Recipe recipe = new Recipe(seed);
      Placing found = recipe.topic.search().placing();
      if (!Objects.equals(found.placedBy(), recipe.placedBy)) {
        assertThat(found.placedBy()).as("%s", recipe).isNull();
        missed.add(recipe.toString());
      }
      SplitBy split = found.splitBy();
      hotKeys += recipe.placedBy == null && recipe.key.equals("tenant") ? 1 : 0;
      if (split != null) {
        splits += recipe.placedBy == null && recipe.key.equals("tenant") ? 1 : 0;
        assertThat(split.name()).as("%s", recipe).isIn("order_id", "customer.id", "driver");
        assertThat(recipe.ratioAfter(split, found.partitioner()))
            .as("%s, split by %s", recipe, split)
            .isLessThan(Rule.DEFAULT.lastingRatio().doubleValue())
            .isBetween(split.ratio() - 0.5, split.ratio() + 0.5);
      }
    }
    assertThat(missed).hasSizeLessThanOrEqualTo(TOPICS / 20);
    assertThat(splits).isPositive().isGreaterThanOrEqualTo(hotKeys * 9 / 10);
  }

  private static final class Recipe {
    private static final List<String> KEYS = List.of("tenant", "driver", "order", "event", "none");
    private static final List<String> PLACERS =
        List.of("key", "key", "region", "customer", "shard", "cell");
    private static final List<String> HASHES =
        List.of("murmur2", "crc32", "fnv1a", "fnv1a-reference", "hashCode", "private");

    private final Random random;
    private final String key;
    private final String placer;
    private final String hash;
    private final int partitions;
    private final int resolution;
    private final @Nullable PlacedBy placedBy;
    private final MadeTopic topic;
    private final int regions;
    private final int customers;
    private final double hot;
    private final Map<String, Integer> privateHash = new HashMap<>();

    Recipe(int seed) {
      random = new Random(seed * 7919L + 1);
      placer = pick(PLACERS);
      key = pick(placer.equals("key") ? KEYS.subList(0, 4) : KEYS);
      hash = pick(HASHES);
      partitions = pick(List.of(4, 6, 8, 12, 16, 20, 24, 32, 60));
      resolution = 3 + random.nextInt(3);
      placedBy =
          switch (placer) {
            case "region" -> PlacedBy.ofField("meta.region");
            case "customer" -> PlacedBy.ofField("customer.id");
            case "shard" -> PlacedBy.ofHeader("shard");
            case "cell" -> PlacedBy.ofCell("h3", resolution);
            default -> null;
          };
      topic = new MadeTopic(partitions);
      regions = 3 + random.nextInt(12);
      customers = pick(List.of(50, 300, 1000));
      hot = 0.4 + 0.4 * random.nextDouble();
      for (int i = 0; i < RECORDS; i++) {
        write(fields(i));
      }
    }

    private Map<String, String> fields(int i) {
      // Each order has some five records, close together in time.
      int order = (i + random.nextInt(60)) / 5;
      Random ofOrder = new Random(order * 0x9E3779B97F4A7C15L);
      int driver = random.nextInt(600);
      // Drivers keep to their part of a country, so each key stays on one partition.
      Random ofDriver = new Random(driver * 0x9E3779B97F4A7C15L);
      double spread = 40 / Math.pow(2.65, resolution) * (driver % 2 == 0 ? 0.3 : 4);
      double lat = 40 + spread * ofDriver.nextDouble();
      double lng = -100 + spread * ofDriver.nextDouble();
      Map<String, String> is = new HashMap<>();
      is.put("tenant", ofOrder.nextDouble() < hot ? "acme" : "t" + ofOrder.nextInt(40));
      is.put("driver", "d" + driver);
      is.put("order", "o-" + order);
      is.put("event", Long.toHexString(random.nextLong()));
      is.put("region", "r" + (random.nextDouble() < hot ? 0 : random.nextInt(regions)));
      is.put("customer", String.valueOf(random.nextInt(customers)));
      is.put("shard", "s" + random.nextInt(30));
      is.put("cell", Cells.text(Geo.cellAt(lat, lng, resolution)));
      is.put("key", is.getOrDefault(key, ""));
      is.put("position", i < RECORDS ? "\"lat\":" + lat + ",\"lng\":" + lng : "");
      return is;
    }

    private void write(Map<String, String> is) {
      String value =
          "{\"event_id\":\""
              + is.get("event")
              + "\",\"at\":"
              + topic.now() / 1000
              + ",\"order_id\":\""
              + is.get("order")
              + "\",\"driver\":\""
              + is.get("driver")
              + "\",\"amount\":"
              + random.nextInt(400)
              + ",\"status\":\"s"
              + random.nextInt(4)
              + "\",\"customer\":{\"id\":"
              + is.get("customer")
              + "},\"meta\":{\"region\":\""
              + is.get("region")
              + "\",\"version\":3},"
              + is.get("position")
              + "}";
      topic.add(
          partitionOf(is.getOrDefault(placer, "")),
          key.equals("none") ? null : is.getOrDefault(key, "").getBytes(UTF_8),
          value.getBytes(UTF_8),
          Map.of("shard", is.getOrDefault("shard", "")));
    }

    private int partitionOf(String text) {
      return switch (hash) {
        case "hashCode" -> Math.floorMod(text.hashCode(), partitions);
        case "private" -> privateHash.computeIfAbsent(text, unused -> random.nextInt(partitions));
        default -> KnownPartitioner.named(hash).partition(text.getBytes(UTF_8), 0, partitions);
      };
    }

    /** Of the records that follow, with the field added to what places them. */
    double ratioAfter(SplitBy split, @Nullable String partitioner) {
      KnownPartitioner known =
          KnownPartitioner.named(partitioner == null ? "murmur2" : partitioner);
      String field = split.name().replaceFirst("[._]id$", "");
      long[] counts = new long[partitions];
      for (int i = RECORDS; i < RECORDS + LATER_RECORDS; i++) {
        Map<String, String> is = fields(i);
        byte[] joined = (is.get(placer) + "#" + is.get(field)).getBytes(UTF_8);
        counts[known.partition(joined, 0, partitions)]++;
      }
      return (double) Arrays.stream(counts).max().orElseThrow() * partitions / LATER_RECORDS;
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
      return "key %s, placed by %s with %s on %s".formatted(key, placedBy, hash, partitions);
    }
  }
}
