package io.hexskew.flink.operator;

import io.hexskew.count.PartialCounts;
import io.hexskew.flink.source.Reading;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/**
 * Stands right behind a source. It sends notices past stage two, and it holds back the maximum
 * watermark: Flink emits that one on "stop with drain", when windows are only partly read.
 */
public final class Gate extends AbstractStreamOperator<PartialCounts>
    implements OneInputStreamOperator<Reading, PartialCounts> {
  private static final long serialVersionUID = 1L;

  public static final OutputTag<ScorerInput> NOTICES =
      new OutputTag<>("notices", TypeInformation.of(ScorerInput.class));

  @Override
  public void processElement(StreamRecord<Reading> element) {
    Reading reading = element.getValue();
    if (reading.counts() != null) {
      output.collect(element.replace(reading.counts()));
    } else {
      output.collect(NOTICES, element.replace(new ScorerInput(null, reading.notice())));
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    if (mark.getTimestamp() != Long.MAX_VALUE) {
      super.processWatermark(mark);
    }
  }
}
