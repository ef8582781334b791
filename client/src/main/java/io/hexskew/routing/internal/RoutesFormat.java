package io.hexskew.routing.internal;

import static io.hexskew.routing.internal.StrictJson.MAPPER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of the routing topic and of its answer topic, as JSON. Reading throws a runtime
 * exception that names the fault where one is damaged.
 */
public final class RoutesFormat {
  private static final int SCHEMA = 1;

  /** {@link TopicRoutes} as it is written. */
  static final class Form {
    public int schema;
    public @Nullable ObjectNode table;
    public @Nullable ObjectNode next;

    @JsonSetter(nulls = Nulls.SKIP)
    public List<Move> moves = List.of();

    public int made;

    @JsonSetter(nulls = Nulls.SKIP)
    public List<Barrier> barriers = List.of();

    public @Nullable Call call;
    public @Nullable ObjectNode rollout;
  }

  private RoutesFormat() {}

  public static byte[] write(TopicRoutes routes) {
    Form form = new Form();
    form.schema = SCHEMA;
    form.table = parse(routes.table().toBytes(), ObjectNode.class);
    form.next = routes.next() == null ? null : parse(routes.next().toBytes(), ObjectNode.class);
    form.moves = routes.moves();
    form.made = routes.made();
    form.barriers = routes.barriers();
    form.call = routes.call();
    form.rollout =
        routes.rollout() == null ? null : parse(routes.rollout().getBytes(UTF_8), ObjectNode.class);
    return bytes(form);
  }

  public static TopicRoutes read(byte[] json) {
    Form form = parse(json, Form.class);
    if (form.schema != SCHEMA) {
      throw new IllegalArgumentException("its schema is not " + SCHEMA);
    }
    if (form.table == null) {
      throw new IllegalArgumentException("it has no 'table'");
    }
    return new TopicRoutes(
        table(form.table, "table"),
        form.next == null ? null : table(form.next, "next"),
        form.moves,
        form.made,
        form.barriers,
        form.call,
        form.rollout == null ? null : form.rollout.toString());
  }

  public static byte[] write(Answer answer) {
    return bytes(answer);
  }

  public static Answer readAnswer(byte[] json) {
    return MAPPER.convertValue(parse(json, ObjectNode.class).removeNulls(), Answer.class);
  }

  private static RoutingTable table(JsonNode json, String field) {
    return RoutingTable.parse(bytes(json), "in '" + field + "'");
  }

  private static <T> T parse(byte[] json, Class<T> type) {
    try {
      T value = MAPPER.readValue(json, type);
      if (value == null) {
        throw new IllegalArgumentException("it is not a JSON object");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] bytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
