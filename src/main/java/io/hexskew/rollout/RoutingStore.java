package io.hexskew.rollout;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One topic's record in the routing topic, and its clients' answers. */
public interface RoutingStore {
  /** Null where nothing has been published. */
  @Nullable TopicRoutes read();

  /** Whether the routing topic once existed, so that running producers may hold its tables. */
  boolean wasDeleted();

  /**
   * Returns once the record is in the log; null removes it. Throws where another rollout has taken
   * over.
   */
  void publish(@Nullable TopicRoutes routes);

  /** Those that are in the log by now, and that no earlier call has returned. */
  List<Answer> answers();
}
