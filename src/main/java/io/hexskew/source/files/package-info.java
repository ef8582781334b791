/** Files of rows, counted as if they had been produced to a topic and replayed into the job. */
@NullMarked
package io.hexskew.source.files;

import org.jspecify.annotations.NullMarked;
