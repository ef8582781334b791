/** The job graph. */
@NullMarked
package io.hexskew.flink;

import org.jspecify.annotations.NullMarked;
