package io.hexskew.decode;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Picks the scalars at some dotted paths out of a JSON document, in one pass and with no tree. */
public final class JsonPaths {
  /** The largest document read, well above the megabyte that a broker accepts by default. */
  public static final int MAX_BYTES = 16 << 20;

  public static final int MAX_DEPTH = 200;

  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");

  private final Node root = new Node();

  /** Receives what was found. */
  public interface Visitor {
    /** The parser stands on the scalar at path number {@code path}. */
    void found(int path, JsonParser parser) throws IOException;
  }

  private static final class Node {
    private final List<Edge> edges = new ArrayList<>();
    private int path = -1;
  }

  /** Leads on by a field's name or, where {@code index} is not negative, by an array index too. */
  private record Edge(String name, int index, Node to) {}

  /** The paths must be distinct. */
  public JsonPaths(List<String> paths) {
    Map<List<String>, Node> nodes = new HashMap<>(Map.of(List.of(), root));
    for (int p = 0; p < paths.size(); p++) {
      List<String> steps = List.of(paths.get(p).split("\\.", -1));
      for (int to = 1; to <= steps.size(); to++) {
        if (!nodes.containsKey(steps.subList(0, to))) {
          link(nodes, steps.subList(0, to));
        }
      }
      requireNonNull(nodes.get(steps)).path = p;
    }
  }

  /** A name may hold dots itself, so a node is reached from each of its ancestors. */
  private static void link(Map<List<String>, Node> nodes, List<String> steps) {
    Node node = new Node();
    nodes.put(steps, node);
    for (int from = 0; from < steps.size(); from++) {
      String name = String.join(".", steps.subList(from, steps.size()));
      int index = INDEX.matcher(name).matches() ? Integer.parseInt(name) : -1;
      requireNonNull(nodes.get(steps.subList(0, from))).edges.add(new Edge(name, index, node));
    }
  }

  /** Reads to the document's end, and throws unless it is exactly one well-formed value. */
  public void read(JsonParser parser, Visitor visitor) throws IOException {
    JsonToken first = parser.nextToken();
    if (first != null) {
      visit(root, first, parser, visitor);
    }
    if (first == null || parser.nextToken() != null) {
      throw new JsonParseException(parser, "Expected exactly one value");
    }
  }

  private static void visit(
      @Nullable Node node, JsonToken token, JsonParser parser, Visitor visitor) throws IOException {
    if (node == null) {
      parser.skipChildren();
    } else if (token == JsonToken.START_OBJECT) {
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        visit(child(node, name), parser.nextToken(), parser, visitor);
      }
    } else if (token == JsonToken.START_ARRAY) {
      for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
        visit(child(node, index), parser.currentToken(), parser, visitor);
      }
    } else if (node.path >= 0) {
      visitor.found(node.path, parser);
    }
  }

  private static @Nullable Node child(Node node, String name) {
    for (int i = 0; i < node.edges.size(); i++) {
      if (node.edges.get(i).name.equals(name)) {
        return node.edges.get(i).to;
      }
    }
    return null;
  }

  private static @Nullable Node child(Node node, int index) {
    for (int i = 0; i < node.edges.size(); i++) {
      if (node.edges.get(i).index == index) {
        return node.edges.get(i).to;
      }
    }
    return null;
  }
}
