/** Looks at a topic before a job starts, and settles what the job can honestly cover. */
@NullMarked
package io.hexskew.source.survey;

import org.jspecify.annotations.NullMarked;
