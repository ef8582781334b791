/** Keys, values and file rows to cells and times. */
@NullMarked
package io.hexskew.decode;

import org.jspecify.annotations.NullMarked;
