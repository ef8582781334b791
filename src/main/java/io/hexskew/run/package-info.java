/** Run folders: their layout, writing and reading them, and what they say of a topic. */
@NullMarked
package io.hexskew.run;

import org.jspecify.annotations.NullMarked;
