package io.hexskew.read;

import io.hexskew.count.Cluster;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.PartitionSampler.Read;
import java.util.List;

/** Makes the reads that fill a sample's clusters with one topic's decoded records. */
record ClusterReads(String topic, RecordDecoder decoder) {
  /** A read goes on past its cluster to the end of the fetch, which shows the size of a batch. */
  List<Read> of(List<Cluster> clusters) {
    return clusters.stream().map(this::read).toList();
  }

  private Read read(Cluster cluster) {
    return new Read(
        topic,
        new OffsetRange(cluster.partition(), cluster.from(), Long.MAX_VALUE),
        record -> {
          int size = RecordDecoder.bytes(record);
          cluster.add(record.offset(), size, () -> decoder.decode(record, cluster.records()));
          return true;
        },
        cluster::fetched);
  }
}
