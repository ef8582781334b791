package io.hexskew.flink.message;

import io.hexskew.flink.state.ImmutableSerializer;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Writes which record of a sealed interface a value is, and then that record. */
final class SealedSerializer<T> extends ImmutableSerializer<T> {
  private static final long serialVersionUID = 1L;

  record Case<R>(Class<R> type, TypeSerializer<R> serializer) implements Serializable {
    void write(Object value, DataOutputView out) throws IOException {
      serializer.serialize(type.cast(value), out);
    }

    Case<R> duplicate() {
      return new Case<>(type, serializer.duplicate());
    }
  }

  private final List<Case<? extends T>> cases;

  SealedSerializer(List<Case<? extends T>> cases) {
    this.cases = cases;
  }

  @Override
  public void serialize(T value, DataOutputView out) throws IOException {
    int tag = 0;
    while (!cases.get(tag).type().isInstance(value)) {
      tag++;
    }
    out.writeByte(tag);
    cases.get(tag).write(value, out);
  }

  @Override
  public T deserialize(DataInputView in) throws IOException {
    return cases.get(in.readByte()).serializer().deserialize(in);
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return new SealedSerializer<>(cases.stream().<Case<? extends T>>map(Case::duplicate).toList());
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    throw new UnsupportedOperationException("Messages are never stored: checkpoints are aligned.");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SealedSerializer<?> sealed && cases.equals(sealed.cases);
  }

  @Override
  public int hashCode() {
    return cases.hashCode();
  }
}
