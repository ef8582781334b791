// Every scale changes in lightness, and none sets red against green.

/** By the base-2 logarithm of a partition's fair shares. */
const heatColour = ramp([
  [-3, [150, 187, 220], [44, 92, 138]],
  [-1, [208, 225, 240], [38, 60, 86]],
  [0, [250, 247, 238], [42, 45, 52]],
  [1, [253, 196, 116], [142, 70, 48]],
  [2, [222, 88, 28], [232, 110, 44]],
  [3, [140, 24, 48], [252, 190, 96]],
  [4, [52, 10, 54], [255, 246, 204]],
]);

/** From 0 for no load to 1 for the busiest cell. */
const loadColour = ramp([
  [0, [255, 240, 194], [72, 46, 78]],
  [0.25, [253, 190, 104], [146, 54, 76]],
  [0.5, [234, 108, 42], [222, 98, 50]],
  [0.75, [168, 36, 60], [250, 176, 84]],
  [1, [62, 12, 66], [255, 244, 196]],
]);

/** A cell's fill. The less load it has, the more land and water show through. */
const cellColour = (load) => [...loadColour(load), 0.2 + 0.6 * load];

/** Stands for "not judged" wherever it appears. */
function hatching(context) {
  const tile = new OffscreenCanvas(6, 6).getContext("2d");
  tile.fillStyle = theme("thin");
  for (let i = 0; i < 6; i++) tile.fillRect(i, 5 - i, 1, 1);
  return context.createPattern(tile.canvas, "repeat");
}
