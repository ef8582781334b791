// Lines of latitude and longitude, and a scale.

/** The largest of 1, 2, 5, 10, 20 ... that is at most `value`. */
function roundDown(value) {
  const ten = 10 ** Math.floor(Math.log10(value));
  return ten * [5, 2, 1].find((step) => step * ten <= value || step === 1);
}

/** Round degrees in [from, to], each with the decimals that its label needs. */
function gridLines(from, to, pixelsPerDegree) {
  const most = 190 / pixelsPerDegree;
  const step = most >= 90 ? 60 : most >= 30 ? 30 : roundDown(most);
  const places = Math.max(0, Math.ceil(-Math.log10(step) - 1e-9));
  const lines = [];
  for (let i = Math.ceil(from / step); i * step <= to; i++) lines.push([i * step, places]);
  return lines;
}

function haloed(context, text, x, y, align) {
  Object.assign(context, { textAlign: align, strokeStyle: `${theme("land")}d8`, lineWidth: 3, lineJoin: "round" });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

function drawGraticule(context, view) {
  const { west, east, south, north } = view.bounds();
  context.fillStyle = theme("grid");
  for (const [lng] of gridLines(west, east, view.zoomX)) {
    context.fillRect(Math.round(view.x(lng)), 0, 1, view.height);
  }
  for (const [lat] of gridLines(south, north, view.zoom)) {
    context.fillRect(0, Math.round(view.y(lat)), view.width, 1);
  }
}

/** Returns the boxes that its labels take. */
function drawCoordinates(context, view) {
  const { west, east, south, north } = view.bounds();
  const taken = [{ left: 0, right: view.width, top: 0, bottom: 18 }];
  Object.assign(context, { font: font(10), fillStyle: theme("muted"), textBaseline: "alphabetic" });
  for (const [lng, places] of gridLines(west, east, view.zoomX)) {
    const x = view.x(lng);
    if (x > 70 && x < view.width - 30) haloed(context, longitude(lng, places), x, 15, "center");
  }
  for (const [lat, places] of gridLines(south, north, view.zoom)) {
    const y = view.y(lat);
    if (y <= 20 || y >= view.height - 40) continue;
    haloed(context, latitude(lat, places), 6, y - 3, "left");
    taken.push({ left: 0, right: 54, top: y - 13, bottom: y });
  }
  return taken;
}

function drawScaleBar(context, view) {
  const km = roundDown((130 / view.zoom) * Viewport.KM_PER_DEGREE);
  const length = (km / Viewport.KM_PER_DEGREE) * view.zoom;
  const { south, north } = view.bounds();
  const where = north - south > 20 ? ` at ${latitude(view.trueLatitude, 0)}` : "";
  const y = view.height - 10;
  Object.assign(context, { font: font(11), fillStyle: theme("ink"), textBaseline: "alphabetic" });
  const distance = km < 1 ? `${Number((1000 * km).toPrecision(1))} m` : `${number(km)} km`;
  haloed(context, distance + where, 10, y - 6, "left");
  context.fillRect(10, y - 2, length, 3);
}
