package io.hexskew.flink.format1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hexskew.flink.SkewJob;
import io.hexskew.flink.savepoint.KeyedState;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.flink.savepoint.SavepointWriter;
import io.hexskew.flink.source.CountsFileSource;
import io.hexskew.flink.source.EnumeratorState;
import io.hexskew.flink.source.PartitionSplit;
import io.hexskew.flink.source.SourceState;
import io.hexskew.model.Scope;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** A savepoint or checkpoint of format 1. */
public final class Format1 {
  private static final String SOURCE = "count/";
  private static final String SCORER = "score/";
  private static final String COMMITTER = "Sink Committer: ";
  private static final String PUBLISHER = "publish";
  private static final String COMMITTABLES = "streaming_committer_raw_states";
  private static final String WRITER_STATE = "writer_raw_states";

  private final Savepoint savepoint;

  private Format1(Savepoint savepoint) {
    this.savepoint = savepoint;
  }

  /** Null where the savepoint is of a later format. */
  public static @Nullable Format1 of(Savepoint savepoint) {
    Format1 old = new Format1(savepoint);
    return old.topics().isEmpty() ? null : old;
  }

  /** What an embedded watch on these topics called its state folder. */
  public static String folderName(String clusterId, Collection<String> topics) {
    List<String> sorted = topics.stream().sorted().toList();
    return StringUtils.left(sorted.get(0), 40)
        + "-"
        + UUID.nameUUIDFromBytes((clusterId + " " + String.join(" ", sorted)).getBytes(UTF_8));
  }

  /** In the order of their names. */
  public List<String> topics() {
    return savepoint.uids().stream()
        .filter(uid -> uid.startsWith(SCORER))
        .map(uid -> uid.substring(SCORER.length()))
        .toList();
  }

  /** Reads all that a live job has stored, and returns how it counted each topic. */
  public Map<String, EnumeratorState.Counting> read() throws Exception {
    Map<String, EnumeratorState.Counting> topics = new TreeMap<>();
    PojoLoader pojos = new PojoLoader();
    for (String topic : topics()) {
      SavedTopic unused = SavedTopic.read(savepoint, topic, pojos);
      Lanes lanes = requireNonNull(Lanes.read(savepoint, SOURCE + topic));
      topics.put(
          topic, new EnumeratorState.Counting(lanes.window(), lanes.count(), Long.MAX_VALUE));
    }
    return topics;
  }

  /**
   * Writes the same state into a new folder, as a savepoint of today's format.
   *
   * @param kept the topics that the job goes on with. It drops the others itself, and so resolves
   *     their incidents
   * @param scopes those of a backfill's manifest, by topic; none for a live job
   */
  public void rewrite(Path folder, Predicate<String> kept, Map<String, Scope> scopes)
      throws Exception {
    SavepointWriter out =
        new SavepointWriter(folder, savepoint.checkpointId(), SkewJob.MAX_PARALLELISM);
    List<String> topics = topics();
    PojoLoader pojos = new PojoLoader();
    Map<String, EnumeratorState.Counting> counting = new TreeMap<>();
    List<PartitionSplit> splits = new ArrayList<>();
    boolean files = isOverFiles();
    try (KeyedState<String> merge = out.keyed(StringSerializer.INSTANCE);
        KeyedState<String> score = out.keyed(StringSerializer.INSTANCE);
        KeyedState<String> lag = out.keyed(StringSerializer.INSTANCE)) {
      for (String name : topics) {
        SavedTopic topic = SavedTopic.read(savepoint, name, pojos);
        Lanes lanes = files ? null : Lanes.read(savepoint, SOURCE + name);
        Scope scope =
            scopes.isEmpty()
                ? requireNonNull(lanes).liveScope(name)
                : requireNonNull(scopes.get(name));
        long to = scope.to() == null ? Long.MAX_VALUE : scope.to().toEpochMilli();
        if (files) {
          topic.writeTo(merge, score, lag, scope);
        } else if (lanes != null && !lanes.haveReached(to)) {
          topic.writeTo(merge, score, lag, scope);
          counting.put(name, new EnumeratorState.Counting(lanes.window(), lanes.count(), to));
          splits.addAll(lanes.splits(scope, to, topic.recentEvents()));
        }
      }
      out.add(SkewJob.MERGE, merge);
      out.add(SkewJob.SCORE, score);
      if (scopes.isEmpty()) {
        out.add(SkewJob.LAG, lag);
      }
    }
    if (files) {
      out.addSource(SkewJob.COUNT, CountsFileSource.OFFSET, replayed(SOURCE + topics.get(0)));
    } else {
      boolean finished = !scopes.isEmpty() && counting.isEmpty();
      out.addSource(
          SkewJob.COUNT, SourceState.ENUMERATOR, new EnumeratorState(counting, splits, finished));
    }
    rewriteSinks(out, topics.stream().filter(kept).toList());
    out.finish();
  }

  /** The enumerator of files held a number, and that of a topic JSON. */
  private boolean isOverFiles() {
    Savepoint.Versioned enumerator = savepoint.enumerator(SOURCE + topics().get(0));
    return enumerator != null && enumerator.bytes().length == Long.BYTES;
  }

  /** Where the staged file goes on; -1 at its end. */
  private long replayed(String source) throws Exception {
    List<Savepoint.Versioned> split = savepoint.splits(source);
    return ByteBuffer.wrap(
            (split.isEmpty() ? requireNonNull(savepoint.enumerator(source)) : split.get(0)).bytes())
        .getLong();
  }

  /**
   * Files and transactions that the checkpoint had prepared are committed by the job that follows.
   */
  private void rewriteSinks(SavepointWriter out, List<String> kept) throws Exception {
    Map<String, List<byte[]>> pending = new TreeMap<>();
    for (String uid : savepoint.uids()) {
      if (uid.startsWith(COMMITTER)) {
        pending
            .computeIfAbsent(StringUtils.substringBefore(uid, '/'), unused -> new ArrayList<>())
            .addAll(savepoint.list(uid, COMMITTABLES));
      }
    }
    for (Map.Entry<String, List<byte[]>> committer : pending.entrySet()) {
      out.add(committer.getKey(), COMMITTABLES, committer.getValue());
    }
    // The one writer takes over the first topic's transactional ids, and must know which are in
    // use.
    if (!kept.isEmpty() && savepoint.uids().contains(PUBLISHER + "/" + kept.get(0))) {
      out.add(PUBLISHER, WRITER_STATE, savepoint.list(PUBLISHER + "/" + kept.get(0), WRITER_STATE));
    }
  }
}
