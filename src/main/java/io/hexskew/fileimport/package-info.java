/** Files of rows, counted as if they had been produced to a topic. */
@NullMarked
package io.hexskew.fileimport;

import org.jspecify.annotations.NullMarked;
