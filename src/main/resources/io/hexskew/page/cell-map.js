// A map of cells over coasts and towns: drawing, panning, zooming and pointing.

class CellMap {
  /** Smaller cells are drawn as dots of this many pixels. */
  static LEAST_SIZE = 3;

  /** `root` is the partial "map". `onPick` gets a cell that was clicked. */
  constructor(root, onPick) {
    this.root = root;
    this.canvas = root.querySelector("canvas");
    this.label = this.canvas.ariaLabel;
    this.view = new Viewport();
    this.measure();
    new ResizeObserver(() => this.change(() => this.measure())).observe(this.canvas);
    onThemeChange(() => this.draw());
    this.listenToButtonsAndKeys();
    this.listenToPointers(onPick);
  }

  /** Takes a CellLayer. The first one sets the view. */
  open(layer) {
    if (!this.layer) this.view.fit(layer.opening);
    this.layer = layer;
    this.selected = null;
    this.shapes = layer.shapes.map((shape) => new Shape(shape));
  }

  /**
   * A style has `load(shape)`; `fill(shape)`, a CSS colour; `describe(shape)`, the words after a
   * cell's name; and `marks`, numbers to pin at `{lat, lng, text, colour()}`, the weightiest first.
   */
  paint(style) {
    this.style = style;
    this.loads = new Map(this.shapes.map((shape) => [shape, style.load(shape)]));
    // Coarse cells lie under fine ones, and among dots that overlap the busiest is on top.
    this.shapes.sort((a, b) => a.resolution - b.resolution || this.loads.get(a) - this.loads.get(b));
    this.tell(this.selected);
    this.draw();
  }

  under({ lat, lng }) {
    return this.shapes.findLast((shape) => shape.contains(lng, lat));
  }

  /** Brings the map into view, centred on a cell and close enough to see its shape, and marks it. */
  select({ lat, lng }) {
    const shape = this.under({ lat, lng });
    this.selected = shape;
    this.tell(shape);
    this.root.scrollIntoView({ block: "nearest" });
    const close = shape ? 30 / (shape.north - shape.south) : 0;
    this.change(() => Object.assign(this.view, { lat, lng, zoom: Math.max(this.view.zoom, close) }));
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
      Home: () => this.change(() => view.fit(this.layer.all)),
    };
    onKeys(this.canvas, actions);
    for (const button of this.root.querySelectorAll("[data-key]")) {
      button.addEventListener("click", actions[button.dataset.key]);
    }
  }

  listenToPointers(onPick) {
    const { canvas, view } = this;
    canvas.addEventListener("pointermove", (event) => event.buttons || this.tell(this.at(event) ?? this.selected));
    onDrag(canvas, {
      drag: (dx, dy) => this.change(() => view.pan(-dx, -dy)),
      click: (event) => {
        const shape = this.at(event);
        this.change(() => (this.selected = shape));
        if (shape) onPick?.(shape);
        this.tell(shape);
      },
    });
    onPinch(canvas, ({ factor, x, y, dx, dy }) =>
      this.change(() => {
        view.pan(-dx, -dy);
        view.zoomBy(factor, x, y);
      }),
    );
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
    const [lng, lat] = this.view.place(offsetX, offsetY);
    const { zoom, zoomX } = this.view;
    const near = (s) => Math.hypot(wrap(s.lng - lng) * zoomX, (s.lat - lat) * zoom) <= CellMap.LEAST_SIZE;
    return this.under({ lat, lng }) ?? this.shapes.findLast(near);
  }

  tell(shape) {
    const words = shape
      ? [element("code", {}, shape.cell), ` · ${this.style.describe(shape)}`]
      : [
          element("span", { className: "by-mouse" }, "Point at a cell to read it. Drag to move; Ctrl with the wheel zooms."),
          element("span", { className: "by-touch" }, "Tap a cell to read it. Swipe to move, and pinch to zoom."),
        ];
    this.root.querySelector(".readout").replaceChildren(...words);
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
    drawLand(context, view);
    drawGraticule(context, view);
    this.drawShapes(context);
    drawCoastsAndBorders(context, view);
    if (this.selected) this.outline(context, this.selected);
    context.restore();
    const marks = this.placeMarks();
    const controls = { left: 0, right: view.width, top: view.height - 44, bottom: view.height };
    const towns = drawTowns(context, view, [controls, ...drawCoordinates(context, view), ...marks]);
    this.drawMarks(context, marks);
    drawScaleBar(context, view);
    this.root.querySelector(".rough").hidden = linesAreTrue(view);
    canvas.ariaLabel = this.label + (towns.length ? ` In view: ${towns.slice(0, 8).join(", ")}.` : "");
  }

  drawShapes(context) {
    const bounds = this.view.bounds();
    let outside = 0;
    context.strokeStyle = theme("edge");
    for (const shape of this.shapes) {
      const turns = turnsOf(shape, bounds);
      if (turns.length === 0) outside += this.loads.get(shape);
      else context.fillStyle = this.style.fill(shape);
      turns.forEach((turn) => this.drawShape(context, shape, turn));
    }
    const share = outside / sum([...this.loads.values()]);
    this.root.querySelector(".outside").textContent = outside
      ? `Outside this view: ${percent(share)} of the load`
      : "";
  }

  drawShape(context, shape, turn) {
    const size = this.trace(context, shape, turn);
    context.fill();
    context.lineWidth = Math.min(1, size / 20);
    if (size > 7) context.stroke();
  }

  outline(context, shape) {
    for (const turn of turnsOf(shape, this.view.bounds())) {
      this.trace(context, shape, turn);
      for (const [colour, lineWidth] of [["card", 7], ["accent", 3.5]]) {
        Object.assign(context, { strokeStyle: theme(colour), lineWidth, lineJoin: "round" });
        context.stroke();
      }
    }
  }

  /** Makes a cell the current path, and returns its height in pixels. */
  trace(context, { ring, lng, lat, south, north }, turn) {
    const { view } = this;
    const size = (north - south) * view.zoom;
    context.beginPath();
    if (size < CellMap.LEAST_SIZE) {
      context.arc(view.x(lng + turn), view.y(lat), CellMap.LEAST_SIZE / 2, 0, 2 * Math.PI);
    } else {
      for (let i = 0; i < ring.length; i += 2) {
        context.lineTo(view.x(ring[i] + turn), view.y(ring[i + 1]));
      }
    }
    context.closePath();
    return size;
  }

  /** A mark that would cover a weightier one waits until the map is zoomed in. */
  placeMarks() {
    const { view } = this;
    const placed = [];
    for (const mark of this.style.marks) {
      const [x, y] = [view.x(wrap(mark.lng, view.lng)), view.y(mark.lat)];
      const radius = Math.max(8, 2 + 3.5 * String(mark.text).length);
      if (placed.some((other) => Math.hypot(other.x - x, other.y - y) < radius + other.radius)) continue;
      placed.push({ ...mark, x, y, radius, left: x - radius, right: x + radius, top: y - radius, bottom: y + radius });
    }
    return placed;
  }

  drawMarks(context, marks) {
    Object.assign(context, { font: font(11, 700), textAlign: "center", textBaseline: "middle", lineWidth: 1 });
    for (const { x, y, radius, text, colour } of marks) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fillStyle = css(colour());
      context.fill();
      context.fillStyle = context.strokeStyle = inkOn(colour());
      context.stroke();
      context.fillText(text, x, y + 0.5);
    }
  }
}
