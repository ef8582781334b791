package io.hexskew.count;

/**
 * How one partition's load in one window was estimated, and how well. Each figure adds up over
 * parts of a window.
 *
 * @param events the records that the sample stands for
 * @param unread the records of which neither keys nor sizes are known
 * @param unchecked those of them that may be transaction markers, as reading was refused
 * @param records how many were read
 * @param stretches the clusters that they came from, under the name that results use
 * @param markers the offsets that held no record, and are not counted
 * @param keys the distinct keys in a share of the records that is the same on every partition
 * @param unseen about how many records have a key that the sample missed
 * @param keyVariance times p(1 − p), the variance in records of a key with share p of the partition
 */
public record SampleStats(
    long events,
    long unread,
    long unchecked,
    long records,
    long stretches,
    long markers,
    long keys,
    long unseen,
    double keyVariance,
    double eventsVariance,
    double bytesVariance) {

  /** Of a load whose records were all read. */
  public static final SampleStats NONE = new SampleStats(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  /** Any key may have all of these records, as if a single one had been drawn. */
  static SampleStats unread(long events, boolean unchecked, long markers, double eventsVariance) {
    return new SampleStats(
        0,
        events,
        unchecked ? events : 0,
        0,
        0,
        markers,
        0,
        events,
        (double) events * events,
        eventsVariance,
        0);
  }

  public SampleStats plus(SampleStats other) {
    return new SampleStats(
        events + other.events,
        unread + other.unread,
        unchecked + other.unchecked,
        records + other.records,
        stretches + other.stretches,
        markers + other.markers,
        keys + other.keys,
        unseen + other.unseen,
        keyVariance + other.keyVariance,
        eventsVariance + other.eventsVariance,
        bytesVariance + other.bytesVariance);
  }
}
