/** The sources, which count records where they read them. */
@NullMarked
package io.hexskew.flink.source;

import org.jspecify.annotations.NullMarked;
