/** Looks at a topic before it is read, and settles what the job can honestly cover. */
@NullMarked
package io.hexskew.preflight;

import org.jspecify.annotations.NullMarked;
