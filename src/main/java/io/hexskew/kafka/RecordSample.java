package io.hexskew.kafka;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Some of a topic's records, in order within each partition.
 *
 * @param weights by partition, how many of the sampled range's offsets one record stands for
 * @param complete false where the limit of time or bytes ended the sample early
 */
public record RecordSample(
    List<ConsumerRecord<byte[], byte[]>> records, Map<Integer, Double> weights, boolean complete) {

  public double weight(ConsumerRecord<?, ?> record) {
    return weights.getOrDefault(record.partition(), 0.0);
  }
}
