package io.hexskew.kafka;

import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;

/** Reads the routing topic as its clients do. */
public final class PublishedTables {
  public static final String DEFAULT_TOPIC = "hexskew-routing";

  private PublishedTables() {}

  /** The table in force. Empty where none is published, or this login may not read it. */
  public static Optional<RoutingTable> read(KafkaAccess access, String routingTopic, String topic) {
    return routes(access, routingTopic, topic).map(TopicRoutes::table);
  }

  /** The same with an unfinished rollout's moves, which decide where records go meanwhile. */
  public static Optional<TopicRoutes> routes(
      KafkaAccess access, String routingTopic, String topic) {
    try (RoutingLog log = new RoutingLog(settings(access), routingTopic, (key, note) -> {})) {
      log.catchUp(access.timeout());
      return Optional.ofNullable(log.routes(topic));
    } catch (AuthorizationException e) {
      return Optional.empty();
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, access, "read topic " + routingTopic);
    }
  }

  /** The login, as the client library takes it. */
  public static Map<String, Object> settings(KafkaAccess access) {
    Map<String, Object> settings = new HashMap<>();
    access.producerProperties().forEach((key, value) -> settings.put(key.toString(), value));
    return settings;
  }
}
