/** Immutable records and their JSON. Every other package may use this one. */
@NullMarked
package io.hexskew.model;

import org.jspecify.annotations.NullMarked;
