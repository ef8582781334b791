package io.hexskew.skew;

/**
 * A value that changes only once another has been seen for k windows in a row.
 *
 * @param next the latest one seen
 * @param windows for how many windows {@code next} has differed from {@code value}
 */
public record Debounced<T>(T value, T next, int windows) {

  static <T> Debounced<T> at(T value) {
    return new Debounced<>(value, value, 0);
  }

  Debounced<T> after(T seen, int k) {
    int streak = seen.equals(next) ? windows + 1 : 1;
    return seen.equals(value) || streak >= k ? at(seen) : new Debounced<>(value, seen, streak);
  }
}
