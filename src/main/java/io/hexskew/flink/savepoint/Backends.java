package io.hexskew.flink.savepoint;

import java.io.IOException;
import java.util.Collection;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.LocalRecoveryConfig;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.UncompressedStreamCompressionDecorator;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackendBuilder;
import org.apache.flink.runtime.state.heap.HeapPriorityQueueSetFactory;
import org.apache.flink.runtime.state.metrics.LatencyTrackingStateConfig;
import org.apache.flink.runtime.state.metrics.SizeTrackingStateConfig;
import org.apache.flink.runtime.state.ttl.TtlTimeProvider;

/**
 * Flink's heap backends, outside a task. The State Processor API would do the same by running a job
 * of its own, which an application cluster does not allow beside the real one.
 */
final class Backends {
  private Backends() {}

  /** One backend for all key groups. */
  static <K> HeapKeyedStateBackend<K> keyed(
      TypeSerializer<K> keys,
      int keyGroups,
      Collection<KeyedStateHandle> saved,
      ClassLoader classes)
      throws IOException {
    KeyGroupRange all = KeyGroupRange.of(0, keyGroups - 1);
    return new HeapKeyedStateBackendBuilder<>(
            null,
            keys,
            classes,
            keyGroups,
            all,
            new ExecutionConfig(),
            TtlTimeProvider.DEFAULT,
            LatencyTrackingStateConfig.disabled(),
            SizeTrackingStateConfig.disabled(),
            saved,
            UncompressedStreamCompressionDecorator.INSTANCE,
            LocalRecoveryConfig.BACKUP_AND_RECOVERY_DISABLED,
            new HeapPriorityQueueSetFactory(all, keyGroups, 1),
            false,
            new CloseableRegistry())
        .build();
  }

  static OperatorStateBackend lists(Collection<OperatorStateHandle> saved) throws IOException {
    return new DefaultOperatorStateBackendBuilder(
            Backends.class.getClassLoader(),
            new ExecutionConfig(),
            false,
            saved,
            new CloseableRegistry())
        .build();
  }

  static ListStateDescriptor<byte[]> listOfBytes(String name) {
    return new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE);
  }
}
