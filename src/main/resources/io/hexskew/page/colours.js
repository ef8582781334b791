// The page's colours, which follow the system between light and dark.

const darkMode = matchMedia("(prefers-color-scheme: dark)");
const onThemeChange = (redraw) => darkMode.addEventListener("change", redraw);
const rootStyle = getComputedStyle(document.documentElement);
const theme = (name) => rootStyle.getPropertyValue(`--${name}`).trim();
const font = (pixels, weight = 400) => `${weight} ${pixels}px ${theme("sans")}`;
const css = ([r, g, b, opacity = 1]) => `rgb(${r} ${g} ${b} / ${opacity})`;

/** Black or white, whichever can be read on a colour. */
const inkOn = ([r, g, b]) => (0.3 * r + 0.59 * g + 0.11 * b > 125 ? "#11151a" : "#fff");

/** Interpolates between `[position, light, dark]` stops, whose colours are `[r, g, b]`. */
function ramp(stops) {
  return (position) => {
    const mode = darkMode.matches ? 2 : 1;
    const next = stops.findIndex(([at]) => at >= position);
    if (next <= 0) return stops.at(next)[mode];
    const [from, to] = [stops[next - 1], stops[next]];
    const along = (position - from[0]) / (to[0] - from[0]);
    return from[mode].map((part, i) => Math.round(part + (to[mode][i] - part) * along));
  };
}

/** Paints a legend's bar with `colour` from 0 to 1, and spreads the labels under it. */
function showScale(legend, colour, labels) {
  const stops = Array.from({ length: 29 }, (_, i) => css(colour(i / 28)));
  legend.hidden = false;
  legend.querySelector(".ramp").style.background = `linear-gradient(to right, ${stops})`;
  legend.querySelector(".ticks").replaceChildren(...labels.map((l) => element("span", {}, l)));
}
