package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.CountMode;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reports of runs that have little to show, which must not pass for good news. */
class OddReportIT extends BrowserCase {
  @Test
  void eachTopicSaysWhatIsKnownOfItAndNoMore() throws IOException {
    MadeRun run =
        new MadeRun(folder)
            .topic("empty", List.of())
            .topic("thin", MadeRun.windows("thin", "TTTTTT"))
            .topic("short", MadeRun.windows("short", "TCT"))
            .topic(
                "gappy",
                MadeRun.windows("gappy", "CCIICT" + " ".repeat(500) + "CEBC"),
                "Retention cut it.");
    open(Report.write(run.finish(CountMode.OFFSETS)), "odd-topics");

    assertThat(browser.texts("nav .badge"))
        .containsExactly("No verdict", "No verdict", "No verdict", "No alert");
    assertThat(browser.text("#topic-thin .headline")).startsWith("No verdict");
    assertThat(browser.texts(".what-if")).hasSize(1);
    assertThat(browser.texts("#topic-gappy .notes li")).containsExactly("Retention cut it.");
    assertThat(browser.text("#topic-gappy .warnings")).startsWith("2 windows lost records");
    assertThat(browser.text("#topic-gappy")).contains("Time skips ahead", "cells are unknown");
    assertThat(browser.texts(".map, .histogram")).isEmpty();
  }

  @Test
  void anEvenTopicWhoseTimestampsAreOutOfOrderGetsNoVerdict() throws IOException {
    Kafka kafka = Kafka.shared();
    String topic = kafka.topic("replayed", 4);
    // The same half hour is written twice, under keys that are markup.
    kafka.produce(
        IntStream.range(0, 3600)
            .mapToObj(
                i ->
                    Kafka.record(
                        topic,
                        i % 4,
                        MadeRun.START.plusSeconds(i % 1800).toEpochMilli(),
                        "<img src=x>")));
    RunFolder run = Cli.backfill(folder.resolve("run"), kafka.flags(topic));
    open(run.path().resolve(RunLayout.REPORT), "out-of-order");

    assertThat(browser.text(".badge")).isEqualTo("No verdict");
    assertThat(browser.text(".warnings")).contains("out of order");
    assertThat(browser.texts(".top.keys code")).containsExactly("<img src=x>");
    assertThat(browser.texts("img")).isEmpty();
  }

  @Test
  void manyIncidentsFoldAwayBehindTheLatest() throws IOException {
    MadeRun run =
        new MadeRun(folder).topic("rides", MadeRun.windows("rides", "BBBCCC".repeat(9) + "BBB"));
    open(Report.write(run.finish(CountMode.OFFSETS)), "many-incidents");

    assertThat(browser.text(".verdict .incident"))
        .startsWith("Still firing Warning since 2026-03-02 04:30, for 15m at the end of the run.");
    assertThat(browser.text(".verdict summary")).isEqualTo("8 earlier incidents");
  }

  @Test
  void markupInNamesNotesAndSummariesStaysText() throws IOException {
    String markup = "</script><i id=\"made\">'{{title}}' &amp;</i><!--";
    MadeRun run =
        new MadeRun(folder)
            .topic(markup, MadeRun.windows(markup, "BBB"), markup)
            .topic("other", List.of());
    open(Report.write(run.finish(CountMode.OFFSETS)), "markup");

    assertThat(browser.texts("#made")).isEmpty();
    assertThat(
            browser.texts(
                "nav tr:first-child a, .topic:first-of-type :is(h2, .headline, .notes li, .said)"))
        .hasSize(5)
        .allMatch(text -> text.contains(markup));
  }

  @Test
  void thePolicyRefusesWhatThePageDidNotBring() throws IOException {
    browser.open(
        Report.write(new MadeRun(folder).topic("t", List.of()).finish(CountMode.RECORDS)), 1280);

    String script =
        "document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}));";
    assertThat(browser.run(script + "return 'ran' in window").asBoolean()).isFalse();
    assertThat(browser.run("return fetch('data:,').then(() => true, () => false)").asBoolean())
        .isFalse();
    assertThat(browser.errors())
        .isNotEmpty()
        .allMatch(error -> error.contains("Content Security Policy"));
  }
}
