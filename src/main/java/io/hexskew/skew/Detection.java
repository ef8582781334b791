package io.hexskew.skew;

import io.hexskew.model.Alert;

/**
 * A test that holds.
 *
 * @param partition the hot one, as of the test's latest evidence
 * @param sinceAtLeast nothing was seen of the topic before {@code since}
 */
public record Detection(
    Alert.Kind kind, Alert.Basis basis, int partition, long since, boolean sinceAtLeast) {
  boolean movedFrom(Detection before) {
    return basis == before.basis && partition != before.partition;
  }
}
