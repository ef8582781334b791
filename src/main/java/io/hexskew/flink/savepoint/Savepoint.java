package io.hexskew.flink.savepoint;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.jspecify.annotations.Nullable;

/** A savepoint or retained checkpoint, opened for reading. Operators are named by their uids. */
public final class Savepoint {
  private final String path;
  private final long checkpointId;
  private final Map<String, OperatorState> operators = new TreeMap<>();

  /** What a {@link SimpleVersionedSerializer} wrote. */
  public record Versioned(int version, byte[] bytes) {
    /** From the version, the length and then the bytes. */
    public static Versioned of(byte[] framed) {
      return new Versioned(
          ByteBuffer.wrap(framed).getInt(),
          Arrays.copyOfRange(framed, 2 * Integer.BYTES, framed.length));
    }

    public <T> T read(SimpleVersionedSerializer<T> serializer) throws IOException {
      return serializer.deserialize(version, bytes);
    }
  }

  private Savepoint(String path, CheckpointMetadata metadata) {
    this.path = path;
    checkpointId = metadata.getCheckpointId();
    for (OperatorState operator : metadata.getOperatorStates()) {
      operator.getOperatorUid().ifPresent(uid -> operators.put(uid, operator));
    }
  }

  /** {@code path} is its folder or its {@code _metadata}, as Flink takes it. */
  public static Savepoint open(String path) throws IOException {
    CompletedCheckpointStorageLocation location =
        AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path);
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(location.getMetadataHandle().openInputStream()))) {
      String folder = location.getExternalPointer();
      return new Savepoint(
          folder, Checkpoints.loadCheckpointMetadata(in, Savepoint.class.getClassLoader(), folder));
    }
  }

  /** Its folder. */
  public String path() {
    return path;
  }

  public long checkpointId() {
    return checkpointId;
  }

  public Set<String> uids() {
    return Collections.unmodifiableSet(operators.keySet());
  }

  /** Null where there is no such source, or it had finished. */
  public @Nullable Versioned enumerator(String uid) {
    OperatorState source = operators.get(uid);
    if (source == null || source.getCoordinatorState() == null) {
      return null;
    }
    byte[] bytes = source.getCoordinatorState().getData();
    // The coordinator puts a version of its own in front.
    return Versioned.of(Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length));
  }

  /** The splits that a source's readers held. */
  public List<Versioned> splits(String uid) throws Exception {
    return list(uid, "SourceReaderState").stream().map(Versioned::of).toList();
  }

  /** A list of operator state, over all subtasks. */
  public List<byte[]> list(String uid, String name) throws Exception {
    List<byte[]> values = new ArrayList<>();
    try (OperatorStateBackend lists =
        Backends.lists(handles(uid, OperatorSubtaskState::getManagedOperatorState))) {
      lists.getListState(Backends.listOfBytes(name)).get().forEach(values::add);
    }
    return values;
  }

  /** {@code classes} has those that the state's serializers name. The caller closes the result. */
  public <K> KeyedState<K> keyed(String uid, TypeSerializer<K> keys, ClassLoader classes)
      throws IOException {
    int keyGroups = operators.containsKey(uid) ? operators.get(uid).getMaxParallelism() : 1;
    return new KeyedState<>(
        Backends.keyed(
            keys, keyGroups, handles(uid, OperatorSubtaskState::getManagedKeyedState), classes));
  }

  private <H> List<H> handles(String uid, Function<OperatorSubtaskState, Collection<H>> kind) {
    OperatorState operator = operators.get(uid);
    return operator == null
        ? List.of()
        : operator.getStates().stream().flatMap(subtask -> kind.apply(subtask).stream()).toList();
  }
}
