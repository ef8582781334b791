package io.hexskew.rollout;

import io.hexskew.routing.internal.TopicRoutes;
import org.jspecify.annotations.Nullable;

/** One topic's record in the routing topic. */
public interface RoutingStore {
  /** Null where nothing has been published. */
  @Nullable TopicRoutes read();

  /** Returns once the record is in the log. Throws where another rollout has taken over. */
  void publish(TopicRoutes routes);
}
