/** Run folders: their layout, and writing and reading them. */
@NullMarked
package io.hexskew.run;

import org.jspecify.annotations.NullMarked;
