/** Where results go: Kafka topics and run folders. */
@NullMarked
package io.hexskew.flink.sink;

import org.jspecify.annotations.NullMarked;
