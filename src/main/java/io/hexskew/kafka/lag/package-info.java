/** Samples consumer groups' offsets. It fetches no record, and joins and writes to no group. */
@NullMarked
package io.hexskew.kafka.lag;

import org.jspecify.annotations.NullMarked;
