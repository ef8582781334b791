// The hexagon map: drawing, panning, zooming and pointing.

class HexMap {
  /** Smaller hexagons are drawn as dots of this many pixels. */
  static LEAST_SIZE = 3;

  constructor(root, onPick) {
    this.root = root;
    this.canvas = root.querySelector("canvas");
    this.view = new Viewport();
    this.hexagons = [];
    this.measure();
    new ResizeObserver(() => this.change(() => this.measure())).observe(this.canvas);
    this.listenToButtonsAndKeys();
    this.listenToPointer(onPick);
  }

  /** Shades `hexagons` by their load on `partition`, and numbers the `named` cells. */
  show(hexagons, partition, named) {
    const first = this.hexagons.length === 0;
    Object.assign(this, { hexagons, partition });
    this.loads = hexagons.map((hexagon) => hexagon.load(partition));
    this.most = this.loads.reduce((a, b) => Math.max(a, b), 1);
    this.named = named.map(({ lat, lng }) => {
      const under = hexagons.findLastIndex((hexagon) => hexagon.contains(lng, lat));
      return { lat, lng, shade: this.shade(this.loads[under] ?? 0) };
    });
    if (first) {
      // The busiest cell stays in sight even if it is a stray: it may be the whole story.
      const busiest = hexagons[this.loads.indexOf(this.most)];
      this.view.fit([busiest, ...withoutStrays(hexagons)]);
    }
    const labels = ["0", this.most < 4 ? "" : number(this.most / 4), number(this.most)];
    showScale(this.root.querySelector(".scale"), loadColour, labels);
    this.tell(null);
    this.draw();
  }

  /** Centres the map on a cell, close enough to see its hexagon. */
  goTo({ lat, lng }) {
    const hexagon = this.hexagons.findLast((h) => h.contains(lng, lat));
    const close = hexagon ? 30 / (hexagon.north - hexagon.south) : 0;
    this.change(() => Object.assign(this.view, { lat, lng, zoom: Math.max(this.view.zoom, close) }));
  }

  /** A square root keeps the rest of a city visible beside one hot cell. */
  shade(load) {
    return Math.sqrt(load / this.most);
  }

  measure() {
    this.view.width = this.canvas.clientWidth;
    this.view.height = this.canvas.clientHeight;
  }

  /** Many changes within one frame cost one drawing. */
  change(action) {
    action();
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  listenToButtonsAndKeys() {
    const { view } = this;
    const actions = {
      ArrowLeft: () => this.change(() => view.pan(-60, 0)),
      ArrowRight: () => this.change(() => view.pan(60, 0)),
      ArrowUp: () => this.change(() => view.pan(0, -60)),
      ArrowDown: () => this.change(() => view.pan(0, 60)),
      "+": () => this.change(() => view.zoomBy(1.6)),
      "-": () => this.change(() => view.zoomBy(1 / 1.6)),
      Home: () => this.change(() => view.fit(this.hexagons)),
    };
    onKeys(this.canvas, actions);
    for (const button of this.root.querySelectorAll("[data-key]")) {
      button.addEventListener("click", actions[button.dataset.key]);
    }
  }

  listenToPointer(onPick) {
    const { canvas, view } = this;
    let dragged = 0;
    canvas.addEventListener("pointerdown", (event) => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return this.tell(this.at(event));
      dragged += Math.hypot(event.movementX, event.movementY);
      this.change(() => view.pan(-event.movementX, -event.movementY));
    });
    canvas.addEventListener("click", (event) => {
      const hexagon = dragged < 5 && this.at(event);
      if (hexagon?.on.length === 2) onPick(hexagon.on[0]);
      this.tell(this.at(event));
    });
    // A plain wheel still scrolls the page. A pinch on a trackpad arrives with Ctrl.
    const zoom = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const factor = Math.exp(-clamp(event.deltaY, -40, 40) / 100);
      this.change(() => view.zoomBy(factor, event.offsetX, event.offsetY));
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  at({ offsetX, offsetY }) {
    const { view } = this;
    const [lng, lat] = view.place(offsetX, offsetY);
    const { zoom, zoomX } = view;
    const near = (h) => Math.hypot(wrap(h.lng - lng) * zoomX, (h.lat - lat) * zoom) <= HexMap.LEAST_SIZE;
    return this.hexagons.findLast((h) => h.contains(lng, lat)) ?? this.hexagons.findLast(near);
  }

  tell(hexagon) {
    const readout = this.root.querySelector(".readout");
    if (!hexagon) return readout.replaceChildren("Point at a hexagon to read it.");
    const partitions = hexagon.on.length / 2;
    const where = partitions === 1 ? `partition ${hexagon.on[0]}` : count(partitions, "partition");
    const here =
      this.partition === null || partitions === 1
        ? ""
        : `, ${number(hexagon.load(this.partition))} of them on partition ${this.partition}`;
    readout.replaceChildren(
      element("code", {}, hexagon.cell),
      ` · ${count(hexagon.total, "record")} on ${where}${here}`,
    );
  }

  draw() {
    const { canvas, view } = this;
    canvas.width = Math.round(view.width * devicePixelRatio);
    canvas.height = Math.round(view.height * devicePixelRatio);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const { west, east, south, north } = view.bounds();
    context.save();
    context.rect(view.x(west), view.y(north), (east - west) * view.zoomX, (north - south) * view.zoom);
    context.clip();
    context.fillStyle = theme("earth");
    context.fill();
    drawGraticule(context, view);
    this.drawHexagons(context);
    context.restore();
    this.drawNumbers(context);
    drawCoordinates(context, view);
    drawScaleBar(context, view);
  }

  drawHexagons(context) {
    const { hexagons, loads, view } = this;
    const bounds = view.bounds();
    const idle = theme("idle");
    // Coarse cells lie under fine ones, and among dots that overlap the busiest is on top.
    const order = [...hexagons.keys()].sort(
      (a, b) => hexagons[a].cell.charCodeAt(1) - hexagons[b].cell.charCodeAt(1) || loads[a] - loads[b],
    );
    let outside = 0;
    context.strokeStyle = "#fff";
    for (const i of order) {
      const shifts = hexagons[i].shifts(bounds);
      if (shifts.length === 0) outside += loads[i];
      context.fillStyle = loads[i] ? css(loadColour(this.shade(loads[i]))) : idle;
      shifts.forEach((shift) => this.drawHexagon(context, hexagons[i], shift));
    }
    this.root.querySelector(".outside").textContent = outside
      ? `Outside this view: ${count(outside, "record")} (${percent(outside / sum(loads))})`
      : "";
  }

  drawHexagon(context, { ring, lng, lat, south, north }, shift) {
    const { view } = this;
    const size = (north - south) * view.zoom;
    context.beginPath();
    if (size < HexMap.LEAST_SIZE) {
      context.arc(view.x(lng + shift), view.y(lat), HexMap.LEAST_SIZE / 2, 0, 2 * Math.PI);
    } else {
      for (let i = 0; i < ring.length; i += 2) {
        context.lineTo(view.x(ring[i] + shift), view.y(ring[i + 1]));
      }
    }
    context.closePath();
    context.fill();
    context.lineWidth = Math.min(1, size / 20);
    if (size > 7) context.stroke();
  }

  /** A number that would cover a higher one waits until the map is zoomed in. */
  drawNumbers(context) {
    const { view } = this;
    const drawn = [];
    Object.assign(context, { font: font(11, 700), textAlign: "center", textBaseline: "middle" });
    this.named.forEach(({ lat, lng, shade }, rank) => {
      const [x, y] = [view.x(wrap(lng, view.lng)), view.y(lat)];
      if (drawn.some((other) => Math.hypot(other.x - x, other.y - y) < 16)) return;
      drawn.push({ x, y });
      context.beginPath();
      context.arc(x, y, 7.5, 0, 2 * Math.PI);
      context.fillStyle = css(loadColour(shade));
      context.fill();
      context.fillStyle = shade > 0.58 ? "#fff" : INK;
      context.fillText(rank + 1, x, y + 0.5);
    });
  }
}
