/** What {@code why} adds to a group's diagnosis: the keys of its backlog, and a command to run. */
@NullMarked
package io.hexskew.why;

import org.jspecify.annotations.NullMarked;
