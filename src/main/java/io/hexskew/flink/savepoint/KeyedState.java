package io.hexskew.flink.savepoint;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.ReducingStateDescriptor;
import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.SavepointSnapshotStrategy;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** All keyed state of one operator, in memory. */
public final class KeyedState<K> implements AutoCloseable {
  private final HeapKeyedStateBackend<K> backend;

  KeyedState(HeapKeyedStateBackend<K> backend) {
    this.backend = backend;
  }

  /** One key's state, to read or write before the next call. */
  public <S extends State> S of(K key, StateDescriptor<S, ?> descriptor) throws Exception {
    backend.setCurrentKey(key);
    return backend.getPartitionedState(
        VoidNamespace.INSTANCE, VoidNamespaceSerializer.INSTANCE, descriptor);
  }

  /** The keys that have some state of this kind. */
  public List<K> keys(StateDescriptor<?, ?> descriptor) {
    return backend.getKeys(descriptor.getName(), VoidNamespace.INSTANCE).toList();
  }

  /** What a window operator has reduced so far, for every key and window. */
  public <T> List<T> reducedWindows(Class<T> type) throws Exception {
    ReducingStateDescriptor<T> contents =
        new ReducingStateDescriptor<>("window-contents", (kept, unused) -> kept, type);
    List<T> values = new ArrayList<>();
    for (Tuple2<K, TimeWindow> window :
        backend.<TimeWindow>getKeysAndNamespaces(contents.getName()).toList()) {
      backend.setCurrentKey(window.f0);
      values.add(
          backend.getPartitionedState(window.f1, new TimeWindow.Serializer(), contents).get());
    }
    return values;
  }

  /** In the canonical format, which every state backend restores. */
  SavepointSnapshotStrategy<K> snapshot() {
    return new SavepointSnapshotStrategy<>(backend.savepoint().getSnapshotResources());
  }

  @Override
  public void close() throws IOException {
    backend.close();
    backend.dispose();
  }
}
