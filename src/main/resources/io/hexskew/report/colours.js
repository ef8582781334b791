// Every scale changes in lightness, and none sets red against green.

const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const INK = theme("ink");
const MUTED = theme("muted");
const RULE = theme("rule");
const font = (pixels, weight = 400) => `${weight} ${pixels}px ${theme("sans")}`;
const css = ([r, g, b]) => `rgb(${r} ${g} ${b})`;

/** Interpolates between `[position, [r, g, b]]` stops. */
function ramp(stops) {
  return (position) => {
    const next = stops.findIndex(([at]) => at >= position);
    if (next <= 0) return stops.at(next)[1];
    const [[a, from], [b, to]] = [stops[next - 1], stops[next]];
    return from.map((part, i) => Math.round(part + ((to[i] - part) * (position - a)) / (b - a)));
  };
}

/** By the base-2 logarithm of a partition's multiple of the mean. */
const heatColour = ramp([
  [-3, [150, 187, 220]],
  [-1, [208, 225, 240]],
  [0, [250, 247, 238]],
  [1, [253, 196, 116]],
  [2, [222, 88, 28]],
  [3, [140, 24, 48]],
  [4, [52, 10, 54]],
]);

/** From 0 for no load to 1 for the busiest hexagon. */
const loadColour = ramp([
  [0, [255, 240, 194]],
  [0.25, [253, 190, 104]],
  [0.5, [234, 108, 42]],
  [0.75, [168, 36, 60]],
  [1, [62, 12, 66]],
]);

/** Paints a legend's bar with `colour` from 0 to 1, and spreads the labels under it. */
function showScale(legend, colour, labels) {
  const stops = Array.from({ length: 29 }, (_, i) => css(colour(i / 28)));
  legend.querySelector(".ramp").style.background = `linear-gradient(to right, ${stops})`;
  legend.querySelector(".ticks").replaceChildren(...labels.map((l) => element("span", {}, l)));
}

/** Stands for "not judged" wherever it appears. */
function hatching(context) {
  const tile = new OffscreenCanvas(6, 6).getContext("2d");
  tile.fillStyle = theme("thin");
  for (let i = 0; i < 6; i++) tile.fillRect(i, 5 - i, 1, 1);
  return context.createPattern(tile.canvas, "repeat");
}
