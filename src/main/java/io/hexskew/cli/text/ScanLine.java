package io.hexskew.cli.text;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.ClusterView.Consumption;
import io.hexskew.model.Json;
import io.hexskew.run.BusiestKey;
import io.hexskew.run.NoVerdict;
import io.hexskew.run.RankedTopic;
import io.hexskew.run.Ranking;
import io.hexskew.skew.PartitionLoads;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of {@code scan --json}, as docs/scan.md describes it. Every line has every field. */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record ScanLine(
    int schema,
    String topic,
    @Nullable Boolean skewed,
    boolean resolved,
    NoVerdict.@Nullable Kind noVerdict,
    @Nullable Double ratio,
    @Nullable Double bytesRatio,
    @Nullable Integer hotPartition,
    @Nullable Integer leader,
    Alert.@Nullable Basis basis,
    @Nullable Cause cause,
    @Nullable String topKey,
    @Nullable Double topKeyShare,
    @Nullable String place,
    List<Consumption> groups,
    List<Consumption> otherGroups,
    Instant from,
    @Nullable Instant to,
    long events,
    String summary,
    List<String> notes) {

  public static ScanLine of(RankedTopic topic, Ranking ranking) {
    NoVerdict reason = topic.findings().noVerdict();
    RankedTopic.Hot hot = topic.hot();
    BusiestKey.Found key = topic.topKey();
    List<Consumption> groups = ranking.consumption(topic);
    return new ScanLine(
        Json.SCHEMA,
        topic.topic(),
        reason == null ? Boolean.valueOf(topic.skewed()) : null,
        topic.resolved(),
        reason == null ? null : reason.kind(),
        topic.ratio(),
        topic.bytesRatio(),
        hot == null ? null : hot.partition(),
        ranking.leader(topic),
        hot == null ? null : hot.basis(),
        hot == null || !topic.skewed() ? null : hot.cause(),
        key == null ? null : key.key(),
        key == null ? null : key.share(),
        key == null ? null : key.place(),
        groups.stream().filter(Consumption::lagging).toList(),
        groups.stream().filter(group -> !group.lagging()).toList(),
        topic.scope().from(),
        topic.scope().to(),
        PartitionLoads.total(topic.records()),
        topic.summary(),
        topic.findings().caveats());
  }
}
