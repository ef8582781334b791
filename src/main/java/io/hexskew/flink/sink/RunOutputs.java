package io.hexskew.flink.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.run.RunLayout;
import org.apache.flink.api.common.serialization.Encoder;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;

/**
 * Writes a run folder. Part files appear at checkpoints, so a restart neither loses nor repeats.
 */
public record RunOutputs(Path folder, boolean keepsCells) implements Outputs {
  @Override
  public void results(DataStream<Line> lines) {
    lines.sinkTo(sink()).name("write windows").uid("run-windows");
  }

  @Override
  public void cells(DataStream<Line> lines) {
    if (keepsCells) {
      lines.sinkTo(sink()).name("write cells").uid("run-cells");
    }
  }

  private FileSink<Line> sink() {
    Encoder<Line> encoder = (line, stream) -> stream.write((line.json() + "\n").getBytes(UTF_8));
    return FileSink.forRowFormat(folder, encoder)
        .withBucketAssigner(new ByKind())
        .withRollingPolicy(OnCheckpointRollingPolicy.build())
        .withOutputFileConfig(
            OutputFileConfig.builder().withPartSuffix(RunLayout.PART_SUFFIX).build())
        .build();
  }

  private static final class ByKind implements BucketAssigner<Line, String> {
    private static final long serialVersionUID = 1L;

    @Override
    public String getBucketId(Line line, Context context) {
      return line.kind();
    }

    @Override
    public SimpleVersionedSerializer<String> getSerializer() {
      return SimpleVersionedStringSerializer.INSTANCE;
    }
  }
}
