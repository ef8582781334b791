package io.hexskew.key.format;

import static io.hexskew.key.format.ValueSchema.below;

import io.hexskew.key.FieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One type of Protobuf message. Its fields are added while its file is read, and never later. */
final class ProtoMessage implements ValueSchema {
  private final String name;
  private final List<ProtoMessage> nested;
  private final List<Field> fields = new ArrayList<>();

  /**
   * One field.
   *
   * @param name empty for the one field of a wrapper, which stands for the wrapper itself
   * @param message its type where that is a known message; for a map, a message of its value
   * @param constants the names of an enum's numbers
   */
  record Field(
      int number,
      String name,
      String type,
      Shape shape,
      @Nullable ProtoMessage message,
      Map<Integer, String> constants) {
    enum Shape {
      SINGLE,
      /** Single, and not written where it is zero. */
      IMPLICIT,
      REPEATED,
      MAP
    }
  }

  ProtoMessage(String name, List<ProtoMessage> nested) {
    this.name = name;
    this.nested = nested;
  }

  static ProtoMessage of(Field only) {
    ProtoMessage message = new ProtoMessage("", List.of());
    message.add(only);
    return message;
  }

  /** Such as {@code DoubleValue}, which JSON writes as a bare number. */
  static ProtoMessage wrapper(String type) {
    return of(new Field(1, "", type, Field.Shape.IMPLICIT, null, Map.of()));
  }

  void add(Field field) {
    fields.add(field);
  }

  String name() {
    return name;
  }

  List<ProtoMessage> nested() {
    return nested;
  }

  List<Field> fields() {
    return fields;
  }

  @Override
  public String encoding() {
    return "protobuf";
  }

  @Override
  public FieldReader reader(List<String> paths) {
    return new ProtoFields(this, paths);
  }

  @Override
  public List<String> paths() {
    PathList paths = new PathList();
    list("", 0, paths);
    return paths.toList();
  }

  private void list(String path, int depth, PathList paths) {
    for (Field field : fields) {
      String named = field.name.isEmpty() ? path : below(path, field.name);
      List<String> places =
          switch (field.shape) {
            case SINGLE, IMPLICIT -> List.of(named);
            case REPEATED -> List.of(named + ".0", named + ".1");
            case MAP -> List.of();
          };
      for (String place : places) {
        if (field.message == null) {
          paths.add(place);
        } else if (paths.enter(depth + 1)) {
          field.message.list(place, depth + 1, paths);
        }
      }
    }
  }
}
