package io.hexskew.key.format;

import static io.hexskew.key.format.ValueSchema.below;

import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field.Label;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import io.hexskew.key.FieldReader;
import io.hexskew.key.format.ProtoMessage.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a {@code .proto} file and of those that it imports. Wire's parser is used without
 * its linker, which refuses a file whose options or imports are missing: a registry leaves out
 * those that its own serializers have built in. Here a field of an unknown type is only skipped.
 */
final class ProtoFiles implements ValueSchema {
  private static final String LAT_LNG =
      "syntax = 'proto3'; package google.type; message LatLng { double latitude = 1; double longitude = 2; }";

  private static final Map<String, String> WRAPPERS =
      Map.of(
          "DoubleValue", "double",
          "FloatValue", "float",
          "Int64Value", "int64",
          "UInt64Value", "uint64",
          "Int32Value", "int32",
          "UInt32Value", "uint32",
          "StringValue", "string",
          "BytesValue", "bytes");

  private final Map<String, ProtoMessage> messages = new HashMap<>();
  private final Map<String, Map<Integer, String>> enums = new HashMap<>();
  private final List<ProtoMessage> outermost;

  ProtoFiles(String text, Collection<String> imported) {
    WRAPPERS.forEach(
        (name, type) -> messages.put("google.protobuf." + name, ProtoMessage.wrapper(type)));
    List<Runnable> links = new ArrayList<>();
    declare(LAT_LNG, links);
    imported.forEach(other -> declare(other, links));
    outermost = declare(text, links);
    links.forEach(Runnable::run);
    if (outermost.isEmpty()) {
      throw new IllegalArgumentException("it declares no message");
    }
  }

  /** The files that a file names, as it writes them. */
  static List<String> imports(String text) {
    ProtoFileElement file = parse(text);
    List<String> imports = new ArrayList<>(file.getImports());
    imports.addAll(file.getPublicImports());
    return imports;
  }

  /** The message at a path of indexes from the top of the file; null where there is none. */
  @Nullable ProtoMessage at(List<Integer> indexes) {
    List<ProtoMessage> level = outermost;
    ProtoMessage message = level.get(0);
    for (int index : indexes) {
      if (index < 0 || index >= level.size()) {
        return null;
      }
      message = level.get(index);
      level = message.nested();
    }
    return message;
  }

  /** The message with this name, with or without its package. */
  ProtoMessage named(String name) {
    return outermost.stream()
        .filter(message -> ("." + message.name()).endsWith("." + name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "its messages are "
                        + String.join(", ", outermost.stream().map(ProtoMessage::name).toList())));
  }

  @Override
  public String encoding() {
    return outermost.get(0).encoding();
  }

  @Override
  public FieldReader reader(List<String> paths) {
    return outermost.get(0).reader(paths);
  }

  @Override
  public List<String> paths() {
    return outermost.get(0).paths();
  }

  private static ProtoFileElement parse(String text) {
    return ProtoParser.Companion.parse(Location.get("schema"), text);
  }

  private List<ProtoMessage> declare(String text, List<Runnable> links) {
    ProtoFileElement file = parse(text);
    String scope = file.getPackageName() == null ? "" : file.getPackageName();
    return declare(file.getTypes(), scope, file.getSyntax() == Syntax.PROTO_3, links);
  }

  /** A field may name a type that comes later, so fields are linked once all are declared. */
  private List<ProtoMessage> declare(
      List<TypeElement> types, String scope, boolean proto3, List<Runnable> links) {
    List<ProtoMessage> declared = new ArrayList<>();
    for (TypeElement type : types) {
      String name = below(scope, type.getName());
      if (type instanceof EnumElement constants) {
        Map<Integer, String> names = new HashMap<>();
        constants.getConstants().forEach(each -> names.putIfAbsent(each.getTag(), each.getName()));
        enums.put(name, names);
      } else if (type instanceof MessageElement element) {
        ProtoMessage message =
            new ProtoMessage(name, declare(element.getNestedTypes(), name, proto3, links));
        messages.put(name, message);
        declared.add(message);
        links.add(() -> link(element, message, proto3));
      }
    }
    return declared;
  }

  private void link(MessageElement element, ProtoMessage message, boolean proto3) {
    for (FieldElement field : element.getFields()) {
      message.add(field(field, message.name(), proto3 && field.getLabel() == null));
    }
    element.getOneOfs().stream()
        .flatMap(oneOf -> oneOf.getFields().stream())
        .forEach(field -> message.add(field(field, message.name(), false)));
  }

  private Field field(FieldElement field, String scope, boolean zeroIsOmitted) {
    String type = field.getType();
    if (type.startsWith("map<")) {
      String[] both = type.substring("map<".length(), type.length() - 1).split(",\\s*", 2);
      Field value = typed(2, "", both[1].strip(), scope, Field.Shape.SINGLE);
      return new Field(
          field.getTag(),
          field.getName(),
          "map",
          Field.Shape.MAP,
          ProtoMessage.of(value),
          Map.of());
    }
    Field.Shape shape = zeroIsOmitted ? Field.Shape.IMPLICIT : Field.Shape.SINGLE;
    return typed(
        field.getTag(),
        field.getName(),
        type,
        scope,
        field.getLabel() == Label.REPEATED ? Field.Shape.REPEATED : shape);
  }

  /** A name is looked up from the innermost scope outwards. */
  private Field typed(int number, String name, String type, String scope, Field.Shape shape) {
    String outer = type.startsWith(".") ? "" : scope;
    while (true) {
      String full = below(outer, type.startsWith(".") ? type.substring(1) : type);
      Map<Integer, String> constants = enums.get(full);
      if (constants != null) {
        return new Field(number, name, "enum", shape, null, constants);
      }
      if (messages.containsKey(full) || outer.isEmpty()) {
        return new Field(number, name, type, shape, messages.get(full), Map.of());
      }
      outer = outer.substring(0, Math.max(0, outer.lastIndexOf('.')));
    }
  }
}
