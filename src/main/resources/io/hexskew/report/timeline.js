// Drives the charts by mouse, touch and keyboard, and reads out the column under the cursor.

class Timeline {
  constructor(root, drawings, choose) {
    this.columns = drawings.timeline.columns;
    this.followed = null;
    this.heat = new HeatMap(drawings.timeline);
    this.readout = root.querySelector(".readout");
    this.reset = root.querySelector(".reset");
    const stack = (this.stack = root.querySelector(".charts"));
    this.charts = new Charts(stack, drawings, this.heat, {
      onCursor: (column, partition) => this.show(column, partition),
      onSelect: (from, to) => this.zoom(from, to),
    });
    const chooseShown = () => this.partition !== null && choose(this.partition);
    this.charts.onRowClick(chooseShown);
    this.charts.onPinch(stack, (from, to) => this.zoom(from, to));
    this.reset.addEventListener("click", () => this.zoom(0, this.columns.length));
    onKeys(stack, {
      ArrowLeft: () => this.move(this.column - 1),
      ArrowRight: () => this.move(this.column + 1),
      ArrowUp: () => this.step(-1),
      ArrowDown: () => this.step(1),
      Escape: () => this.follow(null),
      PageUp: () => this.move(this.column - this.page()),
      PageDown: () => this.move(this.column + this.page()),
      Home: () => this.move(0),
      End: () => this.move(this.columns.length - 1),
      "+": () => this.zoomAround(0.5),
      "-": () => this.zoomAround(2),
      Enter: chooseShown,
    });
    const labels = ["⅛×", "¼×", "½×", "1×", "2×", "4×", "8×", "16×"];
    const showLegend = () => showScale(root.querySelector(".scale"), (at) => heatColour(7 * at - 3), labels);
    showLegend();
    onThemeChange(showLegend);
    if (this.heat.rowSize > 1) {
      const rows = ` Each row shows the busiest of ${this.heat.rowSize} partitions.`;
      root.querySelector(".rows").textContent = rows;
    }
    const { opening, title } = drawings.timeline;
    this.show(opening, null);
    if (title) this.readout.prepend(`${title}: `);
  }

  page() {
    return Math.ceil((this.charts.range[1] - this.charts.range[0]) / 20);
  }

  zoom(from, to) {
    const width = clamp(to - from, 1, this.columns.length);
    const first = clamp(from, 0, this.columns.length - width);
    this.charts.zoom(first, first + width);
    this.stack.dataset.range = this.charts.range;
    this.reset.disabled = width === this.columns.length;
    const inView = clamp(this.column, first, first + width - 1);
    if (inView !== this.column) this.show(inView, this.followed);
    this.charts.point(inView);
  }

  zoomAround(factor) {
    const width = Math.ceil(factor * (this.charts.range[1] - this.charts.range[0]));
    const from = this.column - Math.floor(width / 2);
    this.zoom(from, from + width);
  }

  move(column) {
    this.show(clamp(column, 0, this.columns.length - 1), this.followed);
    const [from, to] = this.charts.range;
    if (this.column < from || this.column >= to) this.zoomAround(1);
    else this.charts.point(this.column);
  }

  step(rows) {
    this.follow(clamp((this.partition ?? 0) + rows, 0, this.heat.partitions - 1));
  }

  /** The keyboard stays on this partition from window to window; on the busiest for null. */
  follow(partition) {
    this.followed = partition;
    this.show(this.column, partition);
    this.charts.follow(partition);
  }

  /** Without a partition, it tells of the column's busiest one. */
  show(index, partition) {
    const column = this.columns[index];
    this.column = index;
    this.partition = partition ?? column.hottest ?? null;
    const several = column.windows > 1;
    const facts = [
      several ? count(column.windows, "window") : column.verdict,
      several && `${number(column.judged)} judged`,
      several && column.judged > 0 && `${number(column.breaches)} breaching`,
      several && column.verdict === "incomplete" && "some incomplete",
      `${[...new Set(column.events)].map(number).join("–")} records${several ? " each" : ""}`,
      column.scores,
      this.partition !== null && isJudged(column) && this.heat.describe(index, this.partition),
    ];
    // It never shrinks again, or the charts would jump under the mouse as it wraps.
    this.readout.style.minHeight = `${this.readout.offsetHeight}px`;
    this.readout.replaceChildren(
      element("b", {}, period(column.start, column.end)),
      ` · ${facts.filter(Boolean).join(" · ")}`,
    );
  }
}
