package io.hexskew.cli.text;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.hexskew.finding.Consumers;
import io.hexskew.finding.Finding;
import io.hexskew.finding.KeyShare;
import io.hexskew.finding.NoVerdict;
import io.hexskew.finding.Ranking;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.ClusterView.Consumption;
import io.hexskew.model.Json;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.SplitBy;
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
    @Nullable Instant evenSince,
    NoVerdict.@Nullable Kind noVerdict,
    @Nullable Double ratio,
    @Nullable Double bytesRatio,
    @Nullable Integer hotPartition,
    @Nullable Integer leader,
    Alert.@Nullable Basis basis,
    @Nullable Cause cause,
    @Nullable String topKey,
    @Nullable Double topKeyShare,
    @Nullable Double topKeyBytesShare,
    @Nullable String place,
    @Nullable PlacedBy placedBy,
    @Nullable SplitBy splitBy,
    List<Integer> emptyPartitions,
    List<Consumption> groups,
    List<Consumption> otherGroups,
    @Nullable Instant groupsAt,
    Instant from,
    @Nullable Instant to,
    long events,
    String summary,
    @Nullable String command,
    List<String> notes) {

  public static ScanLine of(Finding topic, Ranking ranking) {
    NoVerdict reason = topic.noVerdict();
    Finding.Hot hot = topic.hot();
    KeyShare key = topic.figures().topKey();
    Consumers consumers = topic.consumers();
    List<Consumption> groups = consumers == null ? List.of() : consumers.groups();
    return new ScanLine(
        Json.SCHEMA,
        topic.topic(),
        reason == null ? Boolean.valueOf(topic.skewed()) : null,
        topic.ended(),
        topic.evenSince(),
        reason == null ? null : reason.kind(),
        topic.figures().ratio(),
        topic.figures().bytesRatio(),
        hot == null ? null : hot.partition(),
        ranking.leader(topic),
        hot == null ? null : hot.basis(),
        hot == null || !topic.skewed() ? null : hot.cause(),
        key == null ? null : key.key(),
        key == null ? null : key.share(),
        key == null ? null : key.bytesShare(),
        key == null ? null : key.place(),
        topic.placedBy(),
        topic.splitBy(),
        topic.emptyPartitions(),
        groups.stream().filter(Consumption::lagging).toList(),
        groups.stream().filter(group -> !group.lagging()).toList(),
        consumers == null ? null : consumers.at(),
        topic.scope().from(),
        topic.scope().to(),
        PartitionLoads.total(topic.range().records()),
        topic.summary(),
        reason == null ? null : reason.command(),
        topic.caveats());
  }
}
