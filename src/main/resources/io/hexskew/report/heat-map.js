// The partition-by-time heat map and the strip of verdicts above it, drawn into a uPlot canvas.

const ABSENT = 255;
const doublings = (level) => (level - 64) / 16;
const isJudged = (column) => column.verdict !== "thin" && column.verdict !== "incomplete";

class HeatMap {
  static STRIP = 14;
  static LEAST_ROW_HEIGHT = 3;

  constructor({ columns, partitions, heat }) {
    this.columns = columns;
    this.partitions = partitions;
    this.levels = Uint8Array.from(atob(heat), (byte) => byte.charCodeAt(0));
    this.height = clamp(partitions * 14, 56, 300);
    this.rowSize = Math.ceil((partitions * HeatMap.LEAST_ROW_HEIGHT) / this.height);
  }

  level(column, partition) {
    return this.levels[column * this.partitions + partition];
  }

  /** The highest level in a block of columns and partitions; -1 if none of them was judged. */
  peak(firstColumn, endColumn, firstPartition) {
    const endPartition = Math.min(this.partitions, firstPartition + this.rowSize);
    let peak = -1;
    for (let c = firstColumn; c < endColumn; c++) {
      for (let p = firstPartition; p < endPartition && isJudged(this.columns[c]); p++) {
        if (this.level(c, p) !== ABSENT) peak = Math.max(peak, this.level(c, p));
      }
    }
    return peak;
  }

  /** The busiest partition of the row at `y`, which counts partitions from the top. */
  partitionAt(column, y) {
    const first = Math.floor(clamp(y, 0, this.partitions - 1) / this.rowSize) * this.rowSize;
    const peak = this.peak(column, column + 1, first);
    let partition = first;
    while (peak >= 0 && this.level(column, partition) !== peak) partition++;
    return partition;
  }

  /** A level is too coarse to stand beside the ratio, which is the busiest partition's own figure. */
  describe(column, partition) {
    const level = this.level(column, partition);
    const { hottest } = this.columns[column];
    if (level === ABSENT) return `partition ${partition} not yet added`;
    if (level === 0) return `partition ${partition} empty`;
    if (partition === hottest) return `partition ${partition} is the busiest`;
    if (level >= this.level(column, hottest) - 1) return `partition ${partition} is almost the busiest`;
    if (level === 1) return `partition ${partition} has under 0.07× its fair share`;
    return `partition ${partition} has about ${Number((2 ** doublings(level)).toPrecision(2))}× its fair share`;
  }

  /** Blocks smaller than a pixel take their peak, so one hot partition or column always shows. */
  draw(plot, from, to) {
    const { ctx, bbox } = plot;
    const blockSize = Math.ceil((to - from) / bbox.width);
    const [width, height] = [(to - from) / blockSize, this.partitions / this.rowSize];
    const palette = Array.from({ length: ABSENT }, (_, l) => [...heatColour(doublings(l)), 255]);
    const image = new ImageData(Math.ceil(width), Math.ceil(height));
    for (let x = 0; x < image.width; x++) {
      const first = from + x * blockSize;
      for (let y = 0; y < image.height; y++) {
        const peak = this.peak(first, Math.min(to, first + blockSize), y * this.rowSize);
        if (peak >= 0) image.data.set(palette[peak], 4 * (y * image.width + x));
      }
    }
    const source = new OffscreenCanvas(image.width, image.height);
    source.getContext("2d").putImageData(image, 0, 0);
    ctx.fillStyle = hatching(ctx);
    ctx.fillRect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.imageSmoothingEnabled = false;
    ctx.drawImage(source, 0, 0, width, height, bbox.left, bbox.top, bbox.width, bbox.height);
    this.drawVerdicts(plot, from, to);
  }

  /** The worse verdicts are drawn last and taller, so that colour is not all that tells them. */
  drawVerdicts(plot, from, to) {
    const { ctx, bbox } = plot;
    const bottom = bbox.top - 4 * devicePixelRatio;
    const x = (i) => Math.round(plot.valToPos(i, "x", true));
    const heights = { thin: 0.15, clear: 0.35, elevated: 0.65, incomplete: 1, breach: 1 };
    for (const [verdict, share] of Object.entries(heights)) {
      const height = Math.round(share * HeatMap.STRIP * devicePixelRatio);
      ctx.fillStyle = theme(verdict);
      for (let i = from; i < to; i++) {
        if (this.columns[i].verdict !== verdict) continue;
        ctx.fillRect(x(i), bottom - height, Math.max(1, x(i + 1) - x(i)), height);
      }
    }
  }

  outline(plot, partition, colour) {
    const { ctx, bbox } = plot;
    const first = partition - (partition % this.rowSize);
    const [top, bottom] = [first, first + this.rowSize].map((p) => plot.valToPos(p, "y", true));
    ctx.strokeStyle = theme(colour);
    ctx.lineWidth = 1.5 * devicePixelRatio;
    ctx.strokeRect(bbox.left, top - 1, bbox.width, bottom - top + 2);
  }

  /** The middles of the rows that get a label. */
  labelled() {
    const steps = [1, 10, 100, 1000, 10_000].flatMap((ten) => [ten, 2 * ten, 5 * ten]);
    const step = steps.find((s) => (s * this.height) / this.partitions >= 13);
    return Array.from({ length: Math.ceil(this.partitions / step) }, (_, i) => i * step + 0.5);
  }
}
