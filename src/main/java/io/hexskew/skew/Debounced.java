package io.hexskew.skew;

/**
 * A value that changes only once another has stood for k windows in a row.
 *
 * @param next the latest one seen
 * @param stood for how many windows {@code next} has differed from {@code value}
 */
public record Debounced<T>(T value, T next, int stood) {
  static <T> Debounced<T> at(T value) {
    return new Debounced<>(value, value, 0);
  }

  Debounced<T> after(T seen, int k) {
    int row = seen.equals(next) ? stood + 1 : 1;
    return seen.equals(value) || row >= k ? at(seen) : new Debounced<>(value, seen, row);
  }
}
