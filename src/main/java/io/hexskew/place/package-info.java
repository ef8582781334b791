/** Names of places, coasts and borders, from resources that are read at their first use. */
@NullMarked
package io.hexskew.place;

import org.jspecify.annotations.NullMarked;
