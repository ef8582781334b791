package io.hexskew.routing.internal;

import java.util.List;

/**
 * What a rollout promises and what it asks of clients, as the plan, the command and the docs say
 * it.
 */
public final class Promise {
  public static final String TEXT =
      "Each producer's records of a key reach each OrderedConsumer group in order, provided that"
          + " every producer has the partitioner and the interceptor and is reachable at the roll"
          + " call, and that the group commits only what it has processed.";

  public static final List<String> PRODUCER_SETTINGS =
      List.of(
          "partitioner.class=io.hexskew.routing.CellPartitioner",
          "interceptor.classes=io.hexskew.routing.RoutingInterceptor",
          "hexskew.routing.follow=hexskew-routing");

  public static final String CONSUMER_SETUP =
      "Set hexskew.routing.follow, and call OrderedConsumer.create(properties) in place of new"
          + " KafkaConsumer<>(properties).";

  private Promise() {}
}
