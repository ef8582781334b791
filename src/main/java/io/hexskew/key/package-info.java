/** Key spaces, and reading keys and values in each format. */
@NullMarked
package io.hexskew.key;

import org.jspecify.annotations.NullMarked;
