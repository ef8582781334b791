// Coasts, borders and place names. BaseMap.java says what a sheet is.

/** The turns of 360° at which a box shows within `bounds`: two where the map's edge cuts it. */
function turnsOf(box, { west, east, south, north }) {
  if (box.north < south || box.south > north) return [];
  return [-360, 0, 360].filter((turn) => box.east + turn > west && box.west + turn < east);
}

/** Calls `draw` with each sheet in sight, clipped to it and to what no finer sheet covers. */
function eachSheet(context, view, draw) {
  const shown = DATA.base_map.sheets.flatMap((sheet) =>
    turnsOf(sheet.box, view.bounds()).map((turn) => {
      const { west, east, south, north } = sheet.box;
      // Far beyond the canvas, coordinates would lose their precision.
      const [left, right] = [west, east].map((lng) => clamp(Math.round(view.x(lng + turn)), -1, view.width + 1));
      const [top, bottom] = [north, south].map((lat) => clamp(Math.round(view.y(lat)), -1, view.height + 1));
      return { sheet, turn, rect: [left, top, right - left, bottom - top] };
    }),
  );
  shown.forEach(({ sheet, turn, rect }, i) => {
    const finer = shown.slice(i + 1).map((other) => other.rect);
    if (finer.some(([, , width, height]) => width > view.width && height > view.height)) return;
    context.save();
    for (const rects of [[rect], ...finer.map((hole) => [[-1, -1, view.width + 2, view.height + 2], hole])]) {
      context.beginPath();
      rects.forEach((each) => context.rect(...each));
      context.clip("evenodd");
    }
    draw((...layers) => trace(context, view, sheet, turn, layers));
    context.restore();
  });
}

function trace(context, view, { box, step, layers }, turn, names) {
  const [left, bottom] = [view.x(box.west + turn), view.y(box.south)];
  const [across, up] = [step * view.zoomX, step * view.zoom];
  context.beginPath();
  for (const steps of names.flatMap((name) => layers[name])) {
    let [x, y] = steps;
    context.moveTo(left + x * across, bottom - y * up);
    for (let i = 2; i < steps.length; i += 2) {
      context.lineTo(left + (x += steps[i]) * across, bottom - (y += steps[i + 1]) * up);
    }
  }
}

/** How far Natural Earth's lines can lie from the true ones, in kilometres. */
const CONTOUR_ERROR = 1.2;
const contourError = (view) => (CONTOUR_ERROR * view.zoom) / Viewport.KM_PER_DEGREE;

/** A line is drawn only at a zoom where its error is a few pixels. */
const linesAreTrue = (view) => contourError(view) <= 4;

/** Water is shown only beyond the coast's error. Within it the shore is a soft band. */
function drawLand(context, view) {
  const error = contourError(view);
  context.fillStyle = theme("land");
  context.fillRect(0, 0, view.width, view.height);
  if (4 * error > view.height) return;
  eachSheet(context, view, (path) => {
    context.fillStyle = theme("sea");
    context.fillRect(0, 0, view.width, view.height);
    for (const [layer, colour] of [["land", "land"], ["lakes", "sea"]]) {
      path(layer);
      context.fillStyle = theme(colour);
      context.fill("evenodd");
    }
    if (linesAreTrue(view)) return;
    path("land", "lakes");
    Object.assign(context, { strokeStyle: theme("shore"), lineJoin: "round" });
    for (let step = 5; step > 0; step--) {
      Object.assign(context, { lineWidth: (2 * error * (step + 3)) / 8, globalAlpha: 1 / step });
      context.stroke();
    }
  });
}

/** These go over the cells, which would otherwise hide the coast just where it matters. */
function drawCoastsAndBorders(context, view) {
  if (!linesAreTrue(view)) return;
  eachSheet(context, view, (path) => {
    const stroke = (colour, lineWidth, ...layers) => {
      path(...layers);
      Object.assign(context, { strokeStyle: theme(colour), lineWidth, lineJoin: "round" });
      context.stroke();
    };
    stroke("coast", 0.9, "land", "lakes");
    stroke("border", 1.1, "countries");
    stroke("border", 0.4, "states");
  });
}

/**
 * Names the largest towns that find room beside the boxes in `taken`, and returns their names.
 * A name goes on the first side of its town that is free.
 */
function drawTowns(context, view, taken) {
  const most = (view.width * view.height) / 13_000;
  const free = (a) =>
    a.left > 0 && a.right < view.width && a.top > 0 && a.bottom < view.height &&
    taken.every((b) => a.left > b.right || a.right < b.left || a.top > b.bottom || a.bottom < b.top);
  const named = [];
  context.textBaseline = "middle";
  for (const { name, lat, lng } of DATA.base_map.towns) {
    const [x, y] = [view.x(wrap(lng, view.lng)), view.y(lat)];
    if (x < 0 || x > view.width || y < 0 || y > view.height) continue;
    const first = named.length === 0 && view.height / view.zoom < 5;
    context.font = first ? font(14, 700) : font(11.5, 500);
    const width = context.measureText(name).width;
    const sides = [[6, 0], [-6 - width, 0], [-width / 2, -12], [-width / 2, 13]];
    // On a close map the largest town says most about where this is, so it may stand farther off.
    if (first) sides.push(...[2, 3, 4, 5].flatMap((far) => [[9 * far, 0], [-width / 2, -12 * far]]));
    const box = sides
      .map(([dx, dy]) => ({ left: x + dx, right: x + dx + width, top: y + dy - 7, bottom: y + dy + 7 }))
      .find(free);
    if (!box) continue;
    taken.push({ left: box.left - 14, right: box.right + 14, top: box.top - 8, bottom: box.bottom + 8 });
    context.fillStyle = theme("ink");
    context.fillRect(x - 1.5, y - 1.5, 3, 3);
    haloed(context, name, box.left, box.top + 7, "left");
    if (named.push(name) >= most) break;
  }
  return named;
}
