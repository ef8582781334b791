package io.hexskew.source.lag;

import io.hexskew.lag.LagRule;
import io.hexskew.source.kafka.KafkaAccess;
import java.io.Serializable;

/** Where to sample lag, and how to judge it. */
public record LagSpec(KafkaAccess access, String topic, LagRule rule) implements Serializable {}
