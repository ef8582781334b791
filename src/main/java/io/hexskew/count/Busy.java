package io.hexskew.count;

import io.hexskew.key.OpaqueKey;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A cell or an opaque key that stands out, and the partition that has most of it.
 *
 * @param name an opaque key's text, if a reader found it busy enough to pass that on
 */
public record Busy(long id, int partition, long events, long bytes, @Nullable String name) {
  // Not composed with Comparator's methods, whose shared lambdas the JIT cannot inline.
  public static final Comparator<Busy> BUSIEST_FIRST =
      (a, b) -> a.events != b.events ? Long.compare(b.events, a.events) : Long.compare(a.id, b.id);

  public static final Comparator<Busy> HEAVIEST_FIRST =
      (a, b) -> a.bytes != b.bytes ? Long.compare(b.bytes, a.bytes) : Long.compare(a.id, b.id);

  /** A cell whose bytes are of no interest. */
  public static Busy cell(long cell, int partition, long events) {
    return new Busy(cell, partition, events, 0, null);
  }

  /** What stands for an opaque key in results. */
  public String text() {
    return name != null ? name : OpaqueKey.fingerprint(id);
  }

  /** More of the same id. It stays on this one's partition. */
  public Busy plus(Busy more) {
    return new Busy(
        id, partition, events + more.events, bytes + more.bytes, name != null ? name : more.name);
  }

  public Busy scaled(double weight) {
    return new Busy(id, partition, Math.round(events * weight), Math.round(bytes * weight), name);
  }
}
