package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** A place in a value at which a dotted path ends, or through which some lead. */
public final class PathNode {
  public static final int NONE = -1;

  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");

  private Edge[] edges = new Edge[0];
  private int path = NONE;

  /** Leads on by a field's name and, where that is a number, by an array index too. */
  private static final class Edge {
    private final String text;
    private final byte[] name;
    private final int index;
    private final PathNode to;

    Edge(String name, PathNode to) {
      this.text = name;
      this.name = name.getBytes(UTF_8);
      this.index = INDEX.matcher(name).matches() ? Integer.parseInt(name) : NONE;
      this.to = to;
    }
  }

  private PathNode() {}

  static PathNode root(List<String> paths) {
    PathNode root = new PathNode();
    Map<List<String>, PathNode> nodes = new HashMap<>(Map.of(List.of(), root));
    for (int p = 0; p < paths.size(); p++) {
      List<String> steps = List.of(paths.get(p).split("\\.", -1));
      for (int to = 1; to <= steps.size(); to++) {
        if (!nodes.containsKey(steps.subList(0, to))) {
          link(nodes, steps.subList(0, to));
        }
      }
      requireNonNull(nodes.get(steps)).path = p;
    }
    return root;
  }

  /** A name may hold dots itself, so a node is reached from each of its ancestors. */
  private static void link(Map<List<String>, PathNode> nodes, List<String> steps) {
    PathNode node = new PathNode();
    nodes.put(steps, node);
    for (int from = 0; from < steps.size(); from++) {
      PathNode ancestor = requireNonNull(nodes.get(steps.subList(0, from)));
      String name = String.join(".", steps.subList(from, steps.size()));
      ancestor.edges = ArrayUtils.add(ancestor.edges, new Edge(name, node));
    }
  }

  /** The number of the path that ends here, or {@link #NONE}. */
  public int path() {
    return path;
  }

  public boolean leadsOn() {
    return edges.length > 0;
  }

  /** Where the field leads whose name is bytes [from, to). */
  public @Nullable PathNode named(byte[] bytes, int from, int to) {
    for (Edge edge : edges) {
      if (edge.name.length == to - from
          && Arrays.equals(edge.name, 0, edge.name.length, bytes, from, to)) {
        return edge.to;
      }
    }
    return null;
  }

  public @Nullable PathNode named(String name) {
    for (Edge edge : edges) {
      if (edge.text.equals(name)) {
        return edge.to;
      }
    }
    return null;
  }

  /** Where an array's item leads. */
  public @Nullable PathNode at(int index) {
    for (Edge edge : edges) {
      if (edge.index == index) {
        return edge.to;
      }
    }
    return null;
  }
}
