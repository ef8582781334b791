package io.hexskew.flink;

import static io.hexskew.flink.Shop.HOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.model.Alert;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import io.hexskew.model.Verdict;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Scrape;
import io.hexskew.testing.Watch;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lag through the whole live job, with a real consumer. */
class LagIT {
  private final Kafka kafka = Kafka.shared();
  private final Shop shop = new Shop(kafka);
  @TempDir private Path state;

  @AfterEach
  void closeShop() {
    shop.close();
  }

  @Test
  void aSlowConsumerMakesTheAlertLaggingAndCritical() {
    try (Watch watch = judging("--lag-threshold", "2s", "--consecutive", 4)) {
      shop.readHotAt(20);
      shop.skew();

      watch.eventually(
          () -> assertThat(watch.alerts()).anyMatch(a -> a.impact() == Impact.LAGGING));

      Alert alert = watch.alerts().get(watch.alerts().size() - 1);
      assertThat(alert)
          .returns(Alert.Severity.CRITICAL, Alert::severity)
          .returns(HOT, Alert::hotPartition);
      assertThat(alert.groups()).extracting(Alert.LaggingGroup::group).containsExactly(shop.group);
      GroupLag lag = alert.window().lag().get(shop.group);
      assertThat(lag.seconds().get(HOT)).isGreaterThan(2);
      assertThat(lag.member()).startsWith("consumer-" + shop.group);
      assertThat(lag.lagSkew()).isGreaterThan(10);
      watch.eventually(
          () -> {
            assertThat(onHot(watch, "lag_straggling")).isOne();
            assertThat(onHot(watch, "lag_records")).isGreaterThan(500);
            assertThat(onHot(watch, "lag_seconds")).isGreaterThan(2);
            assertThat(ofGroup(watch, "lag_straggler_share")).isOne();
            assertThat(ofGroup(watch, "lag_group_stopped")).isZero();
          });
    }
  }

  @Test
  @Tag("long")
  void aConsumerThatKeepsUpAbsorbsTheSkewEvenWhenOnlyOffsetsAreCounted() {
    try (Watch watch = judging("--count", "offsets")) {
      shop.skew();

      assertThat(firstAlert(watch).impact()).isEqualTo(Impact.ABSORBED);
    }
  }

  @Test
  @Tag("long")
  void requireLagHoldsBackWhatIsAbsorbedUntilItHurts() {
    try (Watch watch = judging("--require-lag", "--lag-threshold", "8s")) {
      shop.skew();
      watch.eventually(
          () ->
              assertThat(watch.windows())
                  .filteredOn(window -> window.verdict() == Verdict.BREACH)
                  .hasSizeGreaterThan(4));
      assertThat(watch.alerts()).isEmpty();

      shop.readHotAt(20);

      assertThat(firstAlert(watch).impact()).isEqualTo(Impact.LAGGING);
    }
  }

  @Test
  @Tag("long")
  void aGroupThatDoesNotExistIsNamedAtStartAndHoldsNothingBack() {
    try (Watch watch = judging("--require-lag", "--consumer-group", "mistyped")) {
      shop.skew();

      assertThat(firstAlert(watch).impact()).isEqualTo(Impact.UNKNOWN);
      assertThat(watch.gauge("lag_group_stopped", "group=\"mistyped\"")).contains(Double.NaN);
      assertThat(watch.stop().err())
          .contains("group mistyped has no commit")
          .doesNotContain(shop.group + " has no commit");
    }
  }

  @Test
  @Tag("long")
  void aStoppedConsumerIsNotSkewAndADeletedGroupLeavesNoValue() {
    try (Watch watch = judging("--lag-threshold", "2s")) {
      shop.stopConsumer();
      watch.eventually(() -> assertThat(ofGroup(watch, "lag_group_stopped")).isOne());
      shop.skew();

      Alert alert = firstAlert(watch);
      assertThat(alert.impact()).isEqualTo(Impact.UNKNOWN);
      assertThat(alert.window().lag().get(shop.group).stopped()).isTrue();
      watch.windowsThrough(alert.at().plusSeconds(6).toEpochMilli());
      assertThat(watch.alerts()).extracting(Alert::severity).containsOnly(Alert.Severity.WARNING);

      Kafka.done(kafka.admin().deleteConsumerGroups(List.of(shop.group)).all());
      watch.eventually(
          () ->
              assertThat(Scrape.lines(watch.port()))
                  .filteredOn(line -> line.contains("group=\"" + shop.group + "\""))
                  .filteredOn(line -> !line.contains("finding=\"unknown\""))
                  .hasSize(5 + 3 * Shop.PARTITIONS)
                  .allMatch(line -> line.endsWith(" NaN")));
    }
  }

  @Test
  @Tag("long")
  void theHalfLifeMatchesTheDrainRateAndSurvivesARestore() {
    double halfLife;
    try (Watch watch = judging()) {
      shop.readHotAt(200);
      shop.burst(6000);

      watch.eventually(
          () -> assertThat(ofGroup(watch, "lag_recovery_half_life_seconds")).isFinite());
      halfLife = ofGroup(watch, "lag_recovery_half_life_seconds");
      assertThat(halfLife).isCloseTo(6000 / 2.0 / 200, within(2.5));

      // Checkpoints come once a window.
      watch.windowsThrough(System.currentTimeMillis() + 6000);
    }
    shop.stopConsumer();

    try (Watch restored = watch()) {
      restored.eventually(
          () ->
              assertThat(ofGroup(restored, "lag_recovery_half_life_seconds")).isEqualTo(halfLife));
    }
  }

  private Watch watch(Object... flags) {
    return new Watch(
        kafka,
        state,
        kafka.flags(shop.topic),
        List.of("--window", "2s", "--grace", "1s", "--parallelism", 2),
        List.of("--consumer-group", shop.group),
        List.of(flags));
  }

  /** A job that has seen the group keep up for a window. */
  private Watch judging(Object... flags) {
    Watch watch = watch(flags);
    watch.eventually(
        () ->
            assertThat(watch.windows())
                .anyMatch(
                    window ->
                        window.lag() != null
                            && Objects.equals(window.lag().get(shop.group).stragglerShare(), 0.0)));
    return watch;
  }

  private static Alert firstAlert(Watch watch) {
    watch.eventually(() -> assertThat(watch.alerts()).isNotEmpty());
    return watch.alerts().get(0);
  }

  private double ofGroup(Watch watch, String gauge) {
    return watch
        .gauge(gauge, "topic=\"" + shop.topic + "\"", "group=\"" + shop.group + "\"")
        .orElse(Double.NaN);
  }

  private static double onHot(Watch watch, String gauge) {
    return watch.gauge(gauge, "partition=\"" + HOT + "\"").orElse(Double.NaN);
  }
}
