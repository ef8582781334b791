// The charts' x axis counts columns, so skipped history takes no room. This labels it with times.

const every = (millis) => (time) => Math.floor(time / millis);
const everyMonths = (months) => (time) => {
  const date = new Date(time);
  return Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / months);
};

const clockLabel = (time, previous) =>
  isoClock(time) +
  (previous !== undefined && isoDate(previous) === isoDate(time) ? "" : `\n${isoDate(time)}`);
const monthLabel = (time) => isoDate(time).slice(0, -3);
const yearLabel = (time) => isoDate(time).slice(0, -6);

/** Ever longer units of time: a function that numbers them, and one that labels their start. */
const TIME_UNITS = [
  ...[1, 5, 15, 30].map((n) => [every(n * 1000), clockLabel]),
  ...[1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((n) => [every(n * MINUTE), clockLabel]),
  ...[1, 2, 7, 14].map((n) => [every(n * DAY), isoDate]),
  ...[1, 2, 3, 6].map((n) => [everyMonths(n), monthLabel]),
  ...[1, 2, 5, 10, 25, 100, 1000].map((n) => [everyMonths(12 * n), yearLabel]),
];

/** At most `most` ticks in [from, to), each on a column where a round unit of time begins. */
function timeTicks(columns, from, to, most) {
  const visible = Array.from({ length: to - from }, (_, i) => from + i);
  const before = (i) => (i > 0 ? columns[i - 1].start : columns[i].start - 1);
  const starts = (unit) => visible.filter((i) => unit(columns[i].start) !== unit(before(i)));
  const [unit, label] = TIME_UNITS.find(([u]) => starts(u).length <= most) ?? TIME_UNITS.at(-1);
  const ticks = [];
  for (const at of starts(unit).length ? starts(unit) : [from]) {
    const last = ticks.at(-1)?.at;
    // Around skipped history, round times can fall on neighbouring columns.
    if (last === undefined || at - last >= (0.7 * (to - from)) / most) {
      ticks.push({ at, text: label(columns[at].start, columns[last]?.start) });
    }
  }
  return ticks;
}

/** Where `time` lies on the axis. Skipped history lies on the edge between two columns. */
function axisPosition(columns, time) {
  const i = columns.findIndex((column) => column.end > time);
  if (i < 0) return columns.length;
  return i + Math.max(0, (time - columns[i].start) / (columns[i].end - columns[i].start));
}
