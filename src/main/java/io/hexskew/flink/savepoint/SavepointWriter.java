package io.hexskew.flink.savepoint;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RunnableFuture;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.source.coordinator.SourceCoordinatorSerdeUtils;
import org.apache.flink.runtime.state.CheckpointStorageLocationReference;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.SnapshotExecutionType;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.SnapshotStrategyRunner;
import org.apache.flink.runtime.state.StateObject;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.runtime.state.filesystem.FsCheckpointStreamFactory;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.jspecify.annotations.Nullable;

/**
 * Writes a canonical savepoint with one subtask for each operator. Flink rescales it on restore.
 */
public final class SavepointWriter {
  private static final int INLINE_BYTES = 20 << 10;

  private final Path folder;
  private final long checkpointId;
  private final int keyGroups;
  private final CheckpointStreamFactory files;
  private final CheckpointOptions options =
      CheckpointOptions.alignedNoTimeout(
          SavepointType.savepoint(SavepointFormatType.CANONICAL),
          CheckpointStorageLocationReference.getDefault());
  private final List<OperatorState> operators = new ArrayList<>();

  public SavepointWriter(Path folder, long checkpointId, int keyGroups) throws IOException {
    this.folder = folder;
    this.checkpointId = checkpointId;
    this.keyGroups = keyGroups;
    files =
        new FsCheckpointStreamFactory(
            folder.getFileSystem(), folder, folder, INLINE_BYTES, INLINE_BYTES);
  }

  /** Empty state to fill, and then to {@link #add}. */
  public <K> KeyedState<K> keyed(TypeSerializer<K> keys) throws IOException {
    return new KeyedState<>(
        Backends.keyed(keys, keyGroups, List.of(), SavepointWriter.class.getClassLoader()));
  }

  public void add(String uid, KeyedState<?> state) throws Exception {
    RunnableFuture<SnapshotResult<KeyedStateHandle>> snapshot =
        new SnapshotStrategyRunner<>(
                uid, state.snapshot(), new CloseableRegistry(), SnapshotExecutionType.SYNCHRONOUS)
            .snapshot(checkpointId, 0, files, options);
    add(
        uid,
        OperatorSubtaskState.builder()
            .setManagedKeyedState(StateObjectCollection.singletonOrEmpty(written(snapshot))));
  }

  /** Adds a list of operator state, as {@link Savepoint#list(String, String)} gives it. */
  public void add(String uid, String name, List<byte[]> values) throws Exception {
    try (OperatorStateBackend lists = Backends.lists(List.of())) {
      lists.getListState(Backends.listOfBytes(name)).update(values);
      add(
          uid,
          OperatorSubtaskState.builder()
              .setManagedOperatorState(
                  StateObjectCollection.singletonOrEmpty(
                      written(lists.snapshot(checkpointId, 0, files, options)))));
    }
  }

  /** Adds a source whose enumerator holds all the splits. */
  public <T> void addSource(String uid, SimpleVersionedSerializer<T> serializer, T enumerator)
      throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(INLINE_BYTES);
    out.writeInt(SourceCoordinatorSerdeUtils.VERSION_1);
    SimpleVersionedSerialization.writeVersionAndSerialize(serializer, enumerator, out);
    add(uid, OperatorSubtaskState.builder())
        .setCoordinatorState(new ByteStreamStateHandle(uid, out.getCopyOfBuffer()));
  }

  /** Writes the metadata, which makes the folder a savepoint. */
  public void finish() throws IOException {
    Path metadata = new Path(folder, AbstractFsCheckpointStorageAccess.METADATA_FILE_NAME);
    try (OutputStream out =
        new BufferedOutputStream(
            folder.getFileSystem().create(metadata, FileSystem.WriteMode.NO_OVERWRITE))) {
      Checkpoints.storeCheckpointMetadata(
          new CheckpointMetadata(checkpointId, operators, List.of()), out);
    }
  }

  private OperatorState add(String uid, OperatorSubtaskState.Builder subtask) {
    OperatorState operator =
        new OperatorState(
            uid,
            uid,
            new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(uid)),
            1,
            keyGroups);
    operator.putState(0, subtask.build());
    operators.add(operator);
    return operator;
  }

  private static <H extends StateObject> @Nullable H written(
      RunnableFuture<SnapshotResult<H>> snapshot) throws Exception {
    snapshot.run();
    return snapshot.get().getJobManagerOwnedSnapshot();
  }
}
