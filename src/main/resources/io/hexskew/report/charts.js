// The four charts that share the time axis: ratio, cov, records and the heat map.

class Charts {
  /** `onCursor` gets a column, and over the heat map a partition too. */
  constructor(root, drawings, heat, { onCursor, onSelect }) {
    this.drawings = drawings;
    this.columns = drawings.timeline.columns;
    this.heat = heat;
    this.range = [0, this.columns.length];
    this.chosen = null;
    this.followed = null;
    this.column = drawings.timeline.opening;
    this.handlers = { onCursor, onSelect };
    // Two points a column make steps, and show a judged column between two thin ones.
    this.xs = this.columns.flatMap((_, i) => [i, i + 0.999]);
    const box = (name) => root.querySelector(`[data-chart="${name}"]`);
    this.heatPlot = this.heatChart(box("heat"));
    this.plots = [
      this.lineChart(box("ratio"), 130, { ratio: "records", bytes_ratio: "bytes" }, [
        () => drawings.ratio_threshold,
        () => drawings.lasting_ratio ?? null,
      ]),
      this.lineChart(box("cov"), 100, { cov: "accent" }, [() => drawings.threshold]),
      this.lineChart(box("events"), 76, { events: "muted" }, [(column) => column.min_events]),
      this.heatPlot,
    ];
    new ResizeObserver(() => this.resize(box("heat").clientWidth)).observe(root);
    onThemeChange(() => this.plots.forEach((plot) => plot.redraw()));
  }

  resize(width) {
    for (const plot of this.plots) {
      if (width > 0 && width !== plot.width) plot.setSize({ width, height: plot.height });
    }
    this.pointAgain();
  }

  zoom(from, to) {
    this.range = [from, to];
    this.plots.forEach((plot) => plot.setScale("x", { min: from, max: to }));
    this.pointAgain();
  }

  /** uPlot keeps its cursor on a pixel, and applies a new scale or size in a microtask. */
  pointAgain() {
    queueMicrotask(() => this.point(this.column));
  }

  choose(partition) {
    this.chosen = partition;
    this.heatPlot.redraw();
  }

  follow(partition) {
    this.followed = partition;
    this.heatPlot.redraw();
  }

  /** Puts every chart's cursor on a column, but for the one that the mouse is on. */
  point(column, except) {
    this.column = column;
    for (const plot of this.plots.filter((p) => p !== except)) {
      plot.setCursor({ left: plot.valToPos(column + 0.5, "x"), top: 0 }, false);
    }
  }

  /** `colours` names one for each field of a column to draw. A limit gives a column's value. */
  lineChart(box, height, colours, limits) {
    const twice = (valueOf) => this.columns.flatMap((c) => [valueOf(c), valueOf(c)]);
    const line = (colour, width, more) => ({ stroke: () => theme(colour), width, points: { show: false }, ...more });
    const tick = colours.events ? compact : colours.ratio ? (ratio) => `${ratio}×` : String;
    const options = this.options(box, height, {
      y: { range: (_, min, max) => [0, 1.12 * max || 1] },
      yAxis: { space: 22, values: (_, ticks) => ticks.map(tick) },
      beneath: (plot) => this.shadeIncidents(plot),
    });
    const data = [this.xs];
    options.bands = [];
    // The first is drawn last, on top. The line for bytes is wider, so it shows where the two agree.
    for (const [field, colour] of Object.entries(colours).reverse()) {
      // A judged column between two unjudged ones can be too narrow to see as a line.
      const has = (i) => this.columns[i]?.[field] !== undefined;
      const lone = [...this.columns.keys()].filter((i) => has(i) && !has(i - 1) && !has(i + 1));
      const points = { show: false, size: 4, fill: () => theme(colour), filter: () => lone.map((i) => 2 * i) };
      options.series.push(line(colour, colour === "bytes" ? 5 : 1.5, { points }), line(colour, 0));
      options.bands.push({ series: [data.length, data.length + 1], fill: () => `${theme(colour)}38` });
      data.push(...[1, 0].map((end) => twice((column) => column[field]?.[end] ?? null)));
    }
    options.series.push(...limits.map((_, i) => line("ink", 1, { dash: i === 0 ? [5, 4] : [1, 3] })));
    return this.mount(options, [...data, ...limits.map(twice)], box);
  }

  heatChart(box) {
    const { heat } = this;
    const options = this.options(box, heat.height + HeatMap.STRIP + 50, {
      y: { range: [0, heat.partitions], dir: -1 },
      yAxis: { splits: () => heat.labelled(), values: (_, rows) => rows.map(Math.floor) },
      beneath: (plot) => {
        heat.draw(plot, ...this.range);
        if (this.chosen !== null) heat.outline(plot, this.chosen, "accent");
        if (this.followed !== null) heat.outline(plot, this.followed, "ink");
      },
    });
    options.padding = [HeatMap.STRIP + 8, 36, 0, 0];
    options.series.push({ paths: () => null, points: { show: false } });
    options.axes[0].size = 42;
    options.axes[0].values = (plot) => this.ticks(plot).map((tick) => tick.text);
    options.axes.forEach((axis) => (axis.grid = { show: false }));
    return this.mount(options, [this.xs, this.xs.map(() => 0)], box);
  }

  options(box, height, { y, yAxis, beneath }) {
    const axis = { stroke: () => theme("muted"), font: font(11), ticks: { show: false } };
    const grid = { stroke: () => theme("rule"), width: 1 };
    const splits = (plot) => this.ticks(plot).map((tick) => tick.at);
    const isolated = (draw) => (plot) => {
      plot.ctx.save();
      draw(plot);
      plot.ctx.restore();
    };
    return {
      width: box.clientWidth,
      height,
      padding: [6, 36, 8, 0],
      legend: { show: false },
      cursor: {
        y: false,
        points: { show: false },
        // By default uPlot swallows a click if the mouse has moved at all.
        drag: { setScale: false, dist: DRAG, click: () => {} },
      },
      scales: { x: { time: false, range: () => this.range }, y },
      axes: [
        { ...axis, grid, splits, size: 0, values: () => [] },
        { ...axis, grid, size: 48, ...yAxis },
      ],
      series: [{}],
      hooks: {
        drawClear: [isolated(beneath)],
        draw: [isolated((plot) => this.markSkips(plot))],
        setSelect: [(plot) => this.selected(plot)],
      },
    };
  }

  mount(options, data, box) {
    const plot = new uPlot(options, data, box);
    plot.over.addEventListener("pointermove", (event) => this.pointAt(plot, event));
    plot.over.addEventListener("pointerdown", (event) => this.pointAt(plot, event));
    return plot;
  }

  pointAt(plot, { clientX, clientY, pointerType }) {
    const { left, top } = plot.over.getBoundingClientRect();
    const [from, to] = this.range;
    const column = clamp(Math.floor(plot.posToVal(clientX - left, "x")), from, to - 1);
    const row = plot === this.heatPlot ? plot.posToVal(clientY - top, "y") : null;
    this.point(column, pointerType === "mouse" ? plot : null);
    this.handlers.onCursor(column, row === null ? null : this.heat.partitionAt(column, row));
  }

  onRowClick(click) {
    onDrag(this.heatPlot.over, { click });
  }

  /** Calls `zoom(from, to)` while two fingers spread, close or slide over the charts. */
  onPinch(stack, zoom) {
    // Whole columns would round away every small step of the fingers.
    let from, width;
    stack.addEventListener("touchstart", () => ([from, width] = [this.range[0], this.range[1] - this.range[0]]));
    onPinch(stack, ({ factor, x, dx }) => {
      const area = this.heatPlot.over.getBoundingClientRect();
      const along = (pixels) => (pixels + stack.getBoundingClientRect().left - area.left) / area.width;
      const held = from + along(x - dx) * width;
      width = clamp(width / factor, 1, this.columns.length);
      from = clamp(held - along(x) * width, 0, this.columns.length - width);
      zoom(Math.round(from), Math.round(from) + Math.round(width));
    });
  }

  selected(plot) {
    const { left, width } = plot.select;
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    const [from, to] = [left, left + width].map((x) => plot.posToVal(x, "x"));
    if (width > 0) this.handlers.onSelect(Math.floor(from), Math.ceil(to));
  }

  ticks(plot) {
    return timeTicks(this.columns, ...this.range, Math.max(2, Math.floor(plot.width / 100)));
  }

  shadeIncidents(plot) {
    const { ctx, bbox } = plot;
    ctx.fillStyle = theme("incident");
    for (const { from, to = Infinity } of this.drawings.incidents) {
      const [left, right] = [from, to].map((time) =>
        plot.valToPos(clamp(axisPosition(this.columns, time), ...this.range), "x", true),
      );
      if (right > left) ctx.fillRect(left, bbox.top, Math.max(2, right - left), bbox.height);
    }
  }

  markSkips(plot) {
    const { ctx, bbox } = plot;
    ctx.fillStyle = theme("ink");
    for (const i of this.drawings.timeline.skips) {
      if (i <= this.range[0] || i >= this.range[1]) continue;
      for (let y = 0; y < bbox.height; y += 4 * devicePixelRatio) {
        ctx.fillRect(plot.valToPos(i, "x", true), bbox.top + y, devicePixelRatio, devicePixelRatio);
      }
    }
  }
}
