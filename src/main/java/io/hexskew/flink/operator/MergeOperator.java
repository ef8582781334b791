package io.hexskew.flink.operator;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.Progress;
import io.hexskew.flink.message.TopicWatermark;
import io.hexskew.flink.sink.Line;
import io.hexskew.flink.state.StateMasking;
import io.hexskew.flink.state.StateSerializer;
import io.hexskew.flink.state.StoredType;
import io.hexskew.key.KeyMask;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.model.CellCounts;
import io.hexskew.run.RunLayout;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Keyed by topic and bucket, so that all counts of a key meet here. Once every split of the topic
 * is past a window, the bucket leaves as a summary of bounded size and, for a run folder, key by
 * key.
 */
public final class MergeOperator extends KeyedProcessFunction<String, Message, Message> {
  private static final long serialVersionUID = 1L;

  public static final OutputTag<Line> CELLS =
      new OutputTag<>("cells", TypeInformation.of(Line.class));

  private final OptionsByTopic options;
  private final boolean keepCells;

  private transient MapState<Long, PartialCounts> open;
  private transient Map<String, TopicWatermark> watermarks;

  public MergeOperator(OptionsByTopic options, boolean keepCells) {
    this.options = options;
    this.keepCells = keepCells;
  }

  public static String key(Message message) {
    return message.topic() + "/" + message.bucket();
  }

  @Override
  public void open(OpenContext context) {
    open = getRuntimeContext().getMapState(StateSerializer.byWindow(StoredType.COUNTS));
    watermarks = new HashMap<>();
  }

  @Override
  public void processElement(Message message, Context context, Collector<Message> out)
      throws Exception {
    if (message instanceof Message.Counted counted) {
      PartialCounts counts = counted.counts();
      PartialCounts soFar = open.get(counts.window());
      open.put(counts.window(), soFar == null ? counts : soFar.plus(counts));
    } else if (message instanceof Message.Progressed progressed) {
      TopicWatermark watermark =
          watermarks.computeIfAbsent(context.getCurrentKey(), unused -> new TopicWatermark());
      if (watermark.advance(progressed.progress())) {
        closeBefore(watermark.floor(), message.topic(), context, out);
        Progress merged =
            new Progress(message.bucket(), 1, PartialCounts.BUCKETS, watermark.floor());
        out.collect(new Message.Progressed(message.topic(), message.bucket(), merged));
      }
    } else {
      if (message instanceof Message.Dropped) {
        open.clear();
        watermarks.remove(context.getCurrentKey());
      }
      out.collect(message);
    }
  }

  private void closeBefore(long floor, String topic, Context context, Collector<Message> out)
      throws Exception {
    if (open.isEmpty()) {
      return;
    }
    int topCells = options.of(topic).scoring().topCells();
    KeyMask mask = options.of(topic).decoding().mask();
    for (Iterator<Map.Entry<Long, PartialCounts>> windows = open.iterator(); windows.hasNext(); ) {
      Map.Entry<Long, PartialCounts> window = windows.next();
      if (window.getKey() < floor) {
        PartialCounts counts = window.getValue();
        windows.remove();
        WindowSummary summary = WindowSummary.of(counts, topCells);
        // A key that no reader named would otherwise go by its id.
        summary = mask == null ? summary : new StateMasking(mask).apply(summary);
        out.collect(new Message.Summarised(topic, summary));
        CellCounts cells = keepCells ? CellLines.of(topic, counts, mask) : null;
        if (cells != null) {
          context.output(CELLS, Line.of(RunLayout.CELLS, topic, cells));
        }
      }
    }
    if (open.isEmpty()) {
      open.clear();
    }
  }
}
