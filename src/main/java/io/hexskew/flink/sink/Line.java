package io.hexskew.flink.sink;

import io.hexskew.model.Json;

/** A finished record on its way to a sink. {@code kind} is the name of its folder in a run. */
public record Line(String kind, String topic, String json) {
  public static Line of(String kind, String topic, Object record) {
    return new Line(kind, topic, Json.write(record));
  }
}
