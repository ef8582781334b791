package io.hexskew.flink.message;

import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.jspecify.annotations.Nullable;

/**
 * A sealed interface of records, which Flink would otherwise hand to Kryo. Each record is a POJO.
 */
final class SealedTypeInfo<T> extends TypeInformation<T> {
  private static final long serialVersionUID = 1L;

  private final Class<T> type;

  private SealedTypeInfo(Class<T> type) {
    this.type = type;
  }

  static <T> TypeInformation<T> sealed(Class<T> type) {
    return new SealedTypeInfo<>(type);
  }

  @Override
  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    List<SealedSerializer.Case<? extends T>> cases =
        Stream.of(type.getPermittedSubclasses())
            .<SealedSerializer.Case<? extends T>>map(
                record -> caseOf(record.asSubclass(type), config))
            .toList();
    return new SealedSerializer<>(cases);
  }

  private static <R> SealedSerializer.Case<R> caseOf(Class<R> record, SerializerConfig config) {
    Map<String, TypeInformation<?>> fields = new HashMap<>();
    for (RecordComponent field : record.getRecordComponents()) {
      fields.put(
          field.getName(),
          field.getType().isInterface() && field.getType().isSealed()
              ? sealed(field.getType())
              : TypeExtractor.createTypeInfo(field.getGenericType()));
    }
    return new SealedSerializer.Case<>(record, Types.POJO(record, fields).createSerializer(config));
  }

  @Override
  public Class<T> getTypeClass() {
    return type;
  }

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof SealedTypeInfo<?>;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SealedTypeInfo<?> info && type == info.type;
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return type.getSimpleName();
  }
}
