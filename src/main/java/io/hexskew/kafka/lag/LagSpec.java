package io.hexskew.kafka.lag;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.lag.LagRule;
import java.io.Serializable;

/** Where to sample lag, and how to judge it. */
public record LagSpec(KafkaAccess access, String topic, LagRule rule) implements Serializable {}
