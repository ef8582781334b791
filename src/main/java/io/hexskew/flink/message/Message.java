package io.hexskew.flink.message;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.model.Notice;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * What travels between operators. A stream has one watermark and a job has many topics, so each
 * topic's progress is a message too.
 */
public sealed interface Message {
  TypeInformation<Message> TYPE = SealedTypeInfo.sealed(Message.class);

  String topic();

  /** With the topic, the key under which the merge operator takes this. */
  default int bucket() {
    return 0;
  }

  /** One reader's counts in one bucket. */
  record Counted(String topic, PartialCounts counts) implements Message {
    @Override
    public int bucket() {
      return counts.bucket();
    }
  }

  /** All readers' counts in one bucket. */
  record Summarised(String topic, WindowSummary summary) implements Message {}

  record Noticed(String topic, Notice notice) implements Message {}

  /** Nothing more follows from this sender about the windows before its floor. */
  record Progressed(String topic, int bucket, Progress progress) implements Message {
    public static Stream<Message> inEveryBucket(String topic, Progress progress) {
      return buckets().mapToObj(bucket -> new Progressed(topic, bucket, progress));
    }
  }

  /** The job no longer judges the topic, and forgets it. */
  record Dropped(String topic, int bucket) implements Message {
    public static Stream<Message> inEveryBucket(String topic) {
      return buckets().mapToObj(bucket -> new Dropped(topic, bucket));
    }
  }

  private static IntStream buckets() {
    return IntStream.range(0, PartialCounts.BUCKETS);
  }
}
