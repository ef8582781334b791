/** Decides once whether a run's topic is skewed, where and why. Every view only renders that. */
@NullMarked
package io.hexskew.finding;

import org.jspecify.annotations.NullMarked;
