package io.hexskew.job;

import io.hexskew.model.Counts;
import io.hexskew.source.Reading;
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
final class Gate extends AbstractStreamOperator<Counts>
    implements OneInputStreamOperator<Reading, Counts> {
  private static final long serialVersionUID = 1L;

  static final OutputTag<Evidence> NOTICES =
      new OutputTag<>("notices", TypeInformation.of(Evidence.class));

  @Override
  public void processElement(StreamRecord<Reading> element) {
    Reading reading = element.getValue();
    if (reading.counts() != null) {
      output.collect(element.replace(reading.counts()));
    } else {
      output.collect(NOTICES, element.replace(new Evidence(null, reading.notice())));
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    if (mark.getTimestamp() != Long.MAX_VALUE) {
      super.processWatermark(mark);
    }
  }
}
