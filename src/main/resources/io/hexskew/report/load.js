// The busiest partitions, keys and cells and the map, all kept to one period and one partition.

class Load {
  static LISTED_PARTITIONS = 12;

  constructor(root, { periods, basis }, choose) {
    Object.assign(this, { root, basis, choose, partition: null });
    const frame = root.querySelector(".map");
    this.map = frame && new CellMap(frame, (shape) => shape.on.length === 2 && choose(shape.on[0]));
    const partitions = Math.max(...periods.map((period) => period.counts.length));
    this.picker = root.querySelector("select.partition");
    this.picker.append(...Array.from({ length: partitions }, (_, p) => new Option(`Partition ${p}`, p)));
    this.picker.addEventListener("change", () =>
      choose(this.picker.value === "" ? null : Number(this.picker.value)),
    );
    const menu = root.querySelector("select.period");
    menu.append(...periods.map((period, i) => new Option(period.name, i)));
    menu.hidden = periods.length === 1;
    menu.addEventListener("change", () => this.open(periods[menu.value]));
    onThemeChange(() => this.show(this.partition));
    this.open(periods[0]);
  }

  open(period) {
    this.period = period;
    if (this.map) this.root.querySelector(".map").hidden = !period.atlas;
    if (period.atlas) {
      this.map.open(period.atlas.layer);
      this.root.querySelector(".merged").textContent = period.atlas.note;
    }
    this.listPartitions();
    this.show(this.partition);
  }

  show(partition) {
    this.partition = partition;
    this.picker.value = partition ?? "";
    for (const button of this.root.querySelectorAll(".partitions button")) {
      button.ariaPressed = button.value === String(partition);
    }
    this.listTop("keys");
    this.listTop("cells");
    if (this.period.atlas) this.paint();
    this.root.querySelector(".chosen").textContent = this.describe();
  }

  /** The part of some loads by partition that is chosen. */
  chosen(loads) {
    return this.partition === null ? sum(loads) : (loads[this.partition] ?? 0);
  }

  top(kind) {
    const list = this.period[kind];
    return (this.partition === null ? list?.all : list?.by_partition[this.partition]) ?? [];
  }

  paint() {
    const { map, partition } = this;
    const load = (shape) => shape?.load(partition) ?? 0;
    const most = map.shapes.reduce((a, shape) => Math.max(a, load(shape)), 1);
    // A square root keeps the rest of a city visible beside one hot cell.
    const level = (shape) => Math.sqrt(load(shape) / most);
    const idle = theme("idle");
    map.paint({
      load,
      fill: (shape) => (load(shape) ? css(cellColour(level(shape))) : idle),
      describe: (shape) => {
        const partitions = shape.on.length / 2;
        const where = partitions === 1 ? `partition ${shape.on[0]}` : count(partitions, "partition");
        const here =
          partition === null || partitions === 1
            ? ""
            : `, ${number(load(shape))} of them on partition ${partition}`;
        return `${this.period.sampled ? "about " : ""}${count(shape.total, "record")} on ${where}${here}`;
      },
      marks: this.top("cells").map(({ at }, rank) => {
        const shape = map.under(at);
        return { ...at, text: rank + 1, colour: () => loadColour(level(shape)) };
      }),
    });
    const labels = ["0", most < 4 ? "" : number(most / 4), number(most)];
    showScale(this.root.querySelector(".scale"), cellColour, labels);
  }

  describe() {
    const { partition, period } = this;
    const records = this.chosen(period.counts);
    const load =
      partition === null
        ? count(records, "record")
        : `Partition ${partition}: ${count(records, "record")} (${percent(records / sum(period.counts))})`;
    if (period.sampled) return `${load}. Keys, cells and bytes are estimates from a sample; intervals are at 95%.`;
    if (!period.atlas) return `${load}.`;
    const loads = [...this.map.loads.values()];
    const unplaced = records - sum(loads);
    const missing = unplaced > 0 ? ` Not on the map: ${number(unplaced)} without a cell.` : "";
    return `${load} in ${count(loads.filter(Boolean).length, "cell")}.${missing}`;
  }

  listPartitions() {
    const { counts, bytes } = this.period;
    const shares = Object.entries({ records: counts, bytes })
      .filter(([, loads]) => loads)
      .map(([name, loads]) => [name, loads, sum(loads)])
      .map(([name, loads, total]) => [name, counts.map((_, p) => (loads[p] ?? 0) / total)]);
    const order = (this.basis === "bytes" && bytes) || counts;
    const busiest = [...order.keys()].sort((a, b) => order[b] - order[a]).slice(0, Load.LISTED_PARTITIONS);
    const most = Math.max(...shares.flatMap(([, of]) => busiest.map((p) => of[p])));
    const buttons = busiest.map((p) => {
      const bars = shares.flatMap(([className, of]) => {
        const bar = element("i", { className });
        bar.style.width = `${(100 * of[p]) / most}%`;
        return [bar, element("span", {}, percent(of[p]))];
      });
      const ariaLabel = `Partition ${p}, ${shares.map(([name, of]) => `${percent(of[p])} of the ${name}`).join(", ")}`;
      const onclick = () => this.choose(p === this.partition ? null : p);
      return element("button", { type: "button", value: p, ariaLabel, onclick }, element("b", {}, p), ...bars);
    });
    this.root.querySelector(".partitions").replaceChildren(...buttons);
    this.root.querySelector(".even").textContent = `a fair share is ${percent(1 / counts.length)}`;
    this.root.querySelector(".line.bytes").hidden = !bytes;
  }

  /** `kind` is "keys" or "cells". */
  listTop(kind) {
    const box = this.root.querySelector(`.top.${kind}`);
    const entries = this.top(kind);
    box.hidden = entries.length === 0;
    const byBytes = entries[0]?.bytes !== undefined;
    const [records, bytes] = [this.period.counts, this.period.bytes ?? []].map((loads) => this.chosen(loads));
    const about = this.period.sampled ? "about " : "";
    const figure = (tag) => (text) => element(tag, { className: "figure" }, text);
    const rows = entries.map((entry, rank) => {
      const share = element("span", {}, about + percent(entry.events / records));
      if (entry.interval) {
        const [low, high] = [entry.interval.low, entry.interval.high].map((n) => percent(Math.min(1, n / records)));
        share.append(element("small", { className: "interval" }, `${low} to ${high}`));
      }
      const figures = [entry.partition, (about ? compact : number)(entry.events), share];
      if (byBytes) figures.push(about + percent(entry.bytes / bytes));
      return element("tr", {}, figure("td")(rank + 1), this.nameOf(entry), ...figures.map(figure("td")));
    });
    const headings = ["partition", "records", "share", ...(byBytes ? ["of bytes"] : [])].map(figure("th"));
    const of = this.partition === null ? "" : ` of partition ${this.partition}`;
    box.querySelector("b").textContent = `Top ${kind}${of}${byBytes ? ", by bytes" : ""}`;
    box.querySelector("table").replaceChildren(
      element("thead", {}, element("tr", {}, figure("th")("#"), element("th", {}, kind.slice(0, -1)), ...headings)),
      element("tbody", {}, ...rows),
    );
  }

  nameOf({ name, at, place }) {
    const text = element("code", {}, name);
    if (!at) return element("td", { className: "name" }, text);
    const position = `${at.lat.toFixed(4)}, ${at.lng.toFixed(4)}`;
    const onclick = () => this.map.select(at);
    const link = { type: "button", className: "link", title: `Show ${position} on the map`, onclick };
    return element("td", { className: "name" }, element("button", link, text), " ", element("small", {}, place ?? position));
  }
}
