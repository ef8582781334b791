/** Run folders: their layout, and reading them back. */
@NullMarked
package io.hexskew.run;

import org.jspecify.annotations.NullMarked;
