// The page's data, and numbers, times and places as text. Text reaches the page through textContent only.

const DATA = JSON.parse(document.getElementById("data").textContent);

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const number = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 0 });
const compact = (value) => value.toLocaleString("en-US", { notation: "compact" });
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** As Words.finePercent in Java, so that one share reads the same all over a page. */
function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share >= 0.995) return "over 99%";
  return `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

const isoDate = (millis) => new Date(millis).toISOString().split("T")[0];
const isoClock = (millis) =>
  new Date(millis).toISOString().split("T")[1].slice(0, millis % MINUTE ? 8 : 5);

function period(from, to) {
  const endDate = isoDate(from) === isoDate(to - 1) ? "" : `${isoDate(to)} `;
  return `${isoDate(from)} ${isoClock(from)} to ${endDate}${isoClock(to)}`;
}

/** The same longitude within 180° of `centre`. */
const wrap = (lng, centre = 0) => lng - 360 * Math.round((lng - centre) / 360);

function degrees(value, places, positive, negative) {
  const size = Math.abs(value).toFixed(places);
  return `${size}°${Number(size) % 180 === 0 ? "" : value > 0 ? positive : negative}`;
}

const latitude = (lat, places) => degrees(lat, places, "N", "S");
const longitude = (lng, places) => degrees(wrap(lng), places, "E", "W");

/** Strings among the children become text nodes. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
