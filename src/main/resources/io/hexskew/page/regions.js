// Shows which cells each partition gets: a colour for each, and its number on the busiest of them.

/** The golden angle keeps the hues of any few partitions apart. */
const hueOf = (partition) => (partition * 137.508) % 360;

const regionMap = new CellMap(document.querySelector(".map"));
regionMap.open(DATA.regions);
const regions = new Map();
for (const shape of regionMap.shapes.filter(({ on }) => on.length === 2)) {
  if (!regions.has(shape.on[0])) regions.set(shape.on[0], []);
  regions.get(shape.on[0]).push(shape);
}
regionMap.paint({
  load: (shape) => shape.total,
  fill: (shape) => `hsl(${hueOf(shape.on[0])} ${shape.on.length > 2 ? 0 : 55}%  ${darkMode.matches ? 42 : 66}% / 0.55)`,
  describe: (shape) => `${shape.on.length > 2 ? "partitions" : "partition"} ${shape.on.filter((_, i) => i % 2 === 0).join(", ")}`,
  marks: [...regions].map(([text, shapes]) => {
    const { lat, lng } = shapes.reduce((a, b) => (b.total > a.total ? b : a));
    return { lat, lng, text, colour: () => (darkMode.matches ? [26, 32, 40] : [255, 255, 255]) };
  }),
});
