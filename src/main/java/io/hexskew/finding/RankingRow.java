package io.hexskew.finding;

import io.hexskew.key.Shown;
import io.hexskew.model.Cause;
import io.hexskew.model.Words;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A finding as a row of words, for the terminal and the report. What is not known is empty.
 *
 * @param cause as JSON names it, or why there is no verdict
 * @param causeInWords the same for a page
 * @param lagging the groups in a few words
 * @param consumers a sentence or two on each group that lags
 */
public record RankingRow(
    String topic,
    Finding.State state,
    boolean hurts,
    String verdict,
    String ratio,
    String bytesRatio,
    String partition,
    String cause,
    String causeInWords,
    String key,
    String lagging,
    String summary,
    List<String> consumers,
    @Nullable NoVerdict noVerdict) {

  public static RankingRow of(Finding topic) {
    Finding.Hot hot = topic.hot();
    NoVerdict reason = topic.noVerdict();
    ConsumerText groups = new ConsumerText(topic.consumers());
    return new RankingRow(
        topic.topic(),
        topic.state(),
        topic.hurts(),
        topic.label(),
        times(topic.figures().ratio()),
        times(topic.figures().bytesRatio()),
        hot == null ? "" : "#" + hot.partition() + " of " + topic.scope().partitions(),
        reason != null ? reason.kind().label() : cause(topic, Words::name),
        reason != null ? reason.kind().label() : cause(topic, Cause::label),
        key(topic.figures().topKey()),
        groups.brief(),
        topic.summary(),
        groups.lagging(),
        reason);
  }

  static String times(@Nullable Double ratio) {
    return ratio == null ? "" : Words.times(ratio);
  }

  private static String cause(Finding topic, Function<Cause, String> words) {
    if (topic.hot() != null) {
      return words.apply(topic.hot().cause());
    }
    int empty = topic.emptyPartitions().size();
    return empty == 0 ? "" : Words.count(empty, "empty partition");
  }

  private static String key(@Nullable KeyShare key) {
    if (key == null) {
      return "";
    }
    String place = key.place();
    Double bytes = key.bytesShare();
    return Shown.key(key.key())
        + (place == null ? "" : " " + place)
        + ", "
        + (bytes == null ? Words.percent(key.share()) : Words.percent(bytes) + " of bytes");
  }
}
