package io.hexskew.flink.state;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Puts state behind a {@link JsonSerializer}. Savepoints name this class's snapshot, and no other.
 */
public final class StateSerializer<T> extends ImmutableSerializer<T> {
  private static final long serialVersionUID = 1L;

  private final StoredType<T> stored;

  private StateSerializer(StoredType<T> stored) {
    this.stored = stored;
  }

  public static <T> ValueStateDescriptor<T> value(StoredType<T> stored) {
    return new ValueStateDescriptor<>(stored.name(), new StateSerializer<>(stored));
  }

  public static <T> ListStateDescriptor<T> list(StoredType<T> stored) {
    return new ListStateDescriptor<>(stored.name(), new StateSerializer<>(stored));
  }

  /** A map by the start of a window. */
  public static <T> MapStateDescriptor<Long, T> byWindow(StoredType<T> stored) {
    return new MapStateDescriptor<>(
        stored.name(), LongSerializer.INSTANCE, new StateSerializer<>(stored));
  }

  @Override
  public void serialize(T value, DataOutputView out) throws IOException {
    SimpleVersionedSerialization.writeVersionAndSerialize(stored.json(), value, out);
  }

  @Override
  public T deserialize(DataInputView in) throws IOException {
    return SimpleVersionedSerialization.readVersionAndDeSerialize(stored.json(), in);
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return this;
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    Snapshot<T> snapshot = new Snapshot<>();
    snapshot.name = stored.name();
    return snapshot;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StateSerializer<?> serializer && stored.equals(serializer.stored);
  }

  @Override
  public int hashCode() {
    return stored.hashCode();
  }

  /** Holds the name of a {@link StoredType}. */
  public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
    private @Nullable String name;

    @Override
    public int getCurrentVersion() {
      return 1;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
      out.writeUTF(requireNonNull(name));
    }

    @Override
    public void readSnapshot(int version, DataInputView in, ClassLoader classes)
        throws IOException {
      name = in.readUTF();
    }

    @Override
    @SuppressWarnings("unchecked") // The name was written by a serializer of T.
    public TypeSerializer<T> restoreSerializer() {
      return new StateSerializer<>((StoredType<T>) StoredType.named(requireNonNull(name)));
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
        TypeSerializerSnapshot<T> old) {
      return old instanceof Snapshot<T> snapshot && requireNonNull(name).equals(snapshot.name)
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.incompatible();
    }
  }
}
