package io.hexskew.testing;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.server.log.remote.storage.LogSegmentData;
import org.apache.kafka.server.log.remote.storage.RemoteLogSegmentId;
import org.apache.kafka.server.log.remote.storage.RemoteLogSegmentMetadata;
import org.apache.kafka.server.log.remote.storage.RemoteStorageException;
import org.apache.kafka.server.log.remote.storage.RemoteStorageManager;

/** Tiered storage for a broker in this process: in memory, slow to read, and watched. */
public final class SlowRemoteStorage implements RemoteStorageManager {
  public static final Map<String, String> BROKER_SETTINGS =
      Map.of(
          "remote.log.storage.system.enable", "true",
          "remote.log.storage.manager.class.name", SlowRemoteStorage.class.getName(),
          "remote.log.metadata.manager.listener.name", "PLAINTEXT",
          "rlmm.config.remote.log.metadata.topic.replication.factor", "1",
          "rlmm.config.remote.log.metadata.topic.num.partitions", "1",
          "remote.log.manager.task.interval.ms", "500",
          "log.retention.check.interval.ms", "500",
          "log.initial.task.delay.ms", "0");

  /** The segments that the broker has opened, for their records or an index. */
  public static final Queue<RemoteLogSegmentMetadata> OPENED = new ConcurrentLinkedQueue<>();

  private static final Duration DELAY = Duration.ofMillis(150);

  private record Segment(byte[] log, Map<IndexType, byte[]> indexes) {}

  private final Map<RemoteLogSegmentId, Segment> segments = new ConcurrentHashMap<>();

  @Override
  public Optional<RemoteLogSegmentMetadata.CustomMetadata> copyLogSegmentData(
      RemoteLogSegmentMetadata segment, LogSegmentData data) throws RemoteStorageException {
    try {
      segments.put(
          segment.remoteLogSegmentId(),
          new Segment(
              Files.readAllBytes(data.logSegment()),
              Map.of(
                  IndexType.OFFSET, Files.readAllBytes(data.offsetIndex()),
                  IndexType.TIMESTAMP, Files.readAllBytes(data.timeIndex()))));
      return Optional.empty();
    } catch (IOException e) {
      throw new RemoteStorageException(e);
    }
  }

  @Override
  public InputStream fetchLogSegment(RemoteLogSegmentMetadata segment, int start)
      throws RemoteStorageException {
    return fetchLogSegment(segment, start, segment.segmentSizeInBytes() - 1);
  }

  @Override
  public InputStream fetchLogSegment(RemoteLogSegmentMetadata segment, int start, int end)
      throws RemoteStorageException {
    try {
      Thread.sleep(DELAY.toMillis());
    } catch (InterruptedException e) {
      throw new RemoteStorageException(e);
    }
    return new ByteArrayInputStream(open(segment).log(), start, end - start + 1);
  }

  @Override
  public InputStream fetchIndex(RemoteLogSegmentMetadata segment, IndexType type) {
    return new ByteArrayInputStream(open(segment).indexes().getOrDefault(type, new byte[0]));
  }

  @Override
  public void deleteLogSegmentData(RemoteLogSegmentMetadata segment) {
    segments.remove(segment.remoteLogSegmentId());
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}

  private Segment open(RemoteLogSegmentMetadata segment) {
    OPENED.add(segment);
    return segments.get(segment.remoteLogSegmentId());
  }
}
