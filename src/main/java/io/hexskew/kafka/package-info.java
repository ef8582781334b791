/** Kafka's clients: security, the admin facade and the sampler. */
@NullMarked
package io.hexskew.kafka;

import org.jspecify.annotations.NullMarked;
