package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Alert;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Holds a live run that was disturbed against a backfill of the same log. */
public final class Undisturbed {
  private Undisturbed() {}

  public static void assertSame(
      Kafka kafka,
      String topic,
      Path folder,
      List<Window> live,
      List<Alert> alerts,
      Object... flags) {
    Instant end = live.stream().map(Window::end).max(Comparator.naturalOrder()).orElseThrow();
    RunFolder run =
        Cli.backfill(
            folder.resolve(Kafka.name("undisturbed")),
            kafka.flags(topic),
            Cli.words(flags),
            "--from",
            live.get(0).start(),
            "--to",
            end);

    assertThat(Results.json(live)).isEqualTo(Results.json(run.windows(topic)));
    assertThat(Results.json(alerts.stream().filter(alert -> !alert.at().isAfter(end)).toList()))
        .isEqualTo(Results.json(run.alerts(topic)));
  }
}
