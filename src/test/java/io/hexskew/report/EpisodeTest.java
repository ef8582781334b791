package io.hexskew.report;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hexskew.finding.Finding;
import io.hexskew.finding.TopicRun;
import java.util.List;
import org.junit.jupiter.api.Test;

class EpisodeTest {
  private static final int HOUR = 12;
  private static final String CALM_DAY = "C".repeat(24 * HOUR);

  @Test
  void anEpisodeIsAnIncidentAsItsAlertsDateItOrBreachesThatOpenedNone() {
    TopicRun run = MadeRun.acute("CBEBBTBCCBCCCBBCCCIB");

    assertThat(Episode.find(run.windows(), Finding.of(run).incidents(), run.rule()))
        .extracting(
            Episode::start, Episode::end, e -> e.breaches().size(), Episode::alerted, Episode::open)
        .containsExactly(
            tuple(MadeRun.start(1), MadeRun.start(2), 1, false, false),
            tuple(MadeRun.start(3), MadeRun.start(13), 4, true, false),
            tuple(MadeRun.start(13), MadeRun.start(15), 2, false, false),
            tuple(MadeRun.start(19), MadeRun.start(20), 1, false, true));
  }

  @Test
  void aRunThatAlwaysBreachesIsStructuralEvenIfItStopsEachNight() {
    String officeHours = "B".repeat(8 * HOUR) + "T".repeat(16 * HOUR);
    assertThat(kinds(officeHours.repeat(3)))
        .containsExactly("structural", "structural", "structural");
    assertThat(kinds("BBBB")).containsExactly("structural");
  }

  @Test
  void daysOfBreachingInACalmRunAreStructural() {
    assertThat(kinds(CALM_DAY.repeat(2) + "B".repeat(72 * HOUR) + CALM_DAY))
        .containsExactly("structural");
  }

  @Test
  void aPeakThatDriftsByAnHourIsStillDailyAndAnotherHourIsABurst() {
    String days = day(17, "C") + day(18, "C") + day(17, "C") + day(4, "C");
    assertThat(kinds(days)).containsExactly("daily peak", "daily peak", "daily peak", "burst");
    assertThat(readings(days).get(0).why()).isEqualTo("around 17:00 on 3 of 4 days");
  }

  @Test
  void aTopicThatNeverClearsBetweenItsPeaksIsStructural() {
    assertThat(kinds(day(17, "E").repeat(4))).containsExactly("structural");
  }

  @Test
  void twoDaysOfManyAreNoPattern() {
    assertThat(kinds(day(9, "C").repeat(2) + CALM_DAY.repeat(5))).containsExactly("burst", "burst");
  }

  @Test
  void breachesNowAndThenAllDayAreNoPeak() {
    String day = "BCCCCCCCCCCC".repeat(20) + "C".repeat(4 * HOUR);
    assertThat(kinds(day.repeat(3))).containsOnly("burst");
  }

  @Test
  void hoursOfSkewAreNoBurstAndOneDayCannotShowAPeak() {
    Rhythm.Reading row = readings("C".repeat(17 * HOUR) + "B".repeat(4 * HOUR) + "CCC").get(0);

    assertThat(row.kind()).isEqualTo(Rhythm.Kind.STRUCTURAL);
    assertThat(row.why()).isEqualTo("did not clear for 4h 15m; more days may show a daily peak");
  }

  @Test
  void aQuietNightDoesNotStretchABurst() {
    assertThat(kinds("C".repeat(50) + "BBB" + "T".repeat(8 * HOUR) + "BCCC"))
        .containsExactly("burst");
  }

  @Test
  void breachesOutsideIncidentsAreCountedAndTheLongestAreListed() {
    TopicRun run = MadeRun.acute("BCCC".repeat(30) + "BBCCC" + "BBBCCC");
    BreachTable table = requireNonNull(BreachTable.of(episodes(run), new Rhythm(run.windows())));

    assertThat(table.rows()).hasSize(12).extracting(BreachTable.Row::breaches).endsWith("1", "2");
    assertThat(table.leftOut()).isEqualTo("Not listed: 19 more, none longer.");
  }

  /** A day that breaches for one hour. */
  private static String day(int hour, String otherwise) {
    return otherwise.repeat(hour * HOUR) + "B".repeat(HOUR) + otherwise.repeat((23 - hour) * HOUR);
  }

  private static List<Episode> episodes(TopicRun run) {
    return Episode.find(run.windows(), Finding.of(run).incidents(), run.rule());
  }

  private static List<Rhythm.Reading> readings(String verdicts) {
    TopicRun run = MadeRun.acute(verdicts);
    return episodes(run).stream().map(new Rhythm(run.windows())::read).toList();
  }

  private static List<String> kinds(String verdicts) {
    return readings(verdicts).stream().map(reading -> reading.kind().words).toList();
  }
}
