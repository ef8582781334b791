package io.hexskew.finding;

import io.hexskew.count.ClusterEstimator;
import io.hexskew.model.Sample;
import io.hexskew.model.Words;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Tells whether the samples of a range together settle that no partition has too many bytes. */
final class SampledBytes {
  private SampledBytes() {}

  /** Present where the limit lies within the interval of the busiest partition's ratio. */
  static Optional<NoVerdict> unsettled(TopicRun run) {
    long[] bytes = run.overview().bytes().byPartition();
    double[] variances = new double[bytes.length];
    AtomicLong sampled = new AtomicLong();
    run.forEachWindow(
        run.start(),
        run.end(),
        window -> {
          Sample sample = window.sample();
          long[] errors =
              sample == null || !window.verdict().judged() ? null : sample.bytesErrors();
          if (errors != null) {
            sampled.incrementAndGet();
            for (int p = 0; p < Math.min(errors.length, variances.length); p++) {
              variances[p] += (double) errors[p] * errors[p];
            }
          }
        });
    // Each window gives a partition's variance at least one degree of freedom.
    Arrays.setAll(variances, p -> ClusterEstimator.widened(variances[p], sampled.get() + 1));
    ClusterEstimator.Bounds ratio = ClusterEstimator.ratio(bytes, variances);
    if (ratio.high() < run.limit() || ratio.low() >= run.limit()) {
      return Optional.empty();
    }
    return Optional.of(
        NoVerdict.until(
            Rerun.of(run).with("count", "records"),
            NoVerdict.Kind.UNSETTLED_SAMPLE,
            "its records differ so much in size that the sample cannot tell. The busiest partition takes %s to %s its fair share of the bytes."
                .formatted(Words.times(ratio.low()), Words.times(ratio.high()))));
  }
}
