/** Reads Kafka topics and keeps their clocks. */
@NullMarked
package io.hexskew.source.kafka;

import org.jspecify.annotations.NullMarked;
