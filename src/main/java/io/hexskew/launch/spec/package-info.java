/** A job's settings, typed and checked. They travel inside the job graph. */
@NullMarked
package io.hexskew.launch.spec;

import org.jspecify.annotations.NullMarked;
