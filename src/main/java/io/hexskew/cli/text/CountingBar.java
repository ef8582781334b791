package io.hexskew.cli.text;

import java.io.PrintWriter;
import java.util.function.LongConsumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A backfill's progress. On a terminal the bar redraws in place; in a log it is a line now and
 * then.
 */
public final class CountingBar implements LongConsumer, AutoCloseable {
  private final long events;
  private final boolean redraw;
  private final PrintWriter err;
  private @Nullable ProgressBar bar;
  private String shown = "";

  public CountingBar(long events, boolean redraw, PrintWriter err) {
    this.events = events;
    this.redraw = redraw;
    this.err = err;
  }

  /** The bar appears with its first figure. */
  @Override
  public void accept(long scored) {
    if (bar == null) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("Counting")
              .setInitialMax(events)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(redraw ? 250 : 10_000)
              .setConsumer(new DelegatingProgressBarConsumer(this::show, 79))
              .build();
    }
    bar.stepTo(scored);
  }

  public void finish() {
    if (events > 0) {
      accept(bar == null ? events : bar.getMax());
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      err.print(redraw ? "\n" : "");
    }
  }

  private synchronized void show(String line) {
    if (!line.equals(shown)) {
      shown = line;
      err.append(redraw ? "\r" + line : line + "\n").flush();
    }
  }
}
