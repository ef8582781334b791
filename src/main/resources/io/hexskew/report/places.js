// The map with its pickers, busiest partitions and top cells, all kept to one choice.

class Places {
  static LISTED_PARTITIONS = 12;

  constructor(root, drawings, choose) {
    this.root = root;
    this.choose = choose;
    this.partition = null;
    this.map = new HexMap(root.querySelector(".map"), choose);
    this.picker = root.querySelector("select.partition");
    this.picker.append(...drawings.whole_run.counts.map((_, p) => new Option(`Partition ${p}`, p)));
    this.picker.addEventListener("change", () =>
      choose(this.picker.value === "" ? null : Number(this.picker.value)),
    );
    const periods = root.querySelector("select.period");
    periods?.addEventListener("change", () => this.open(drawings[periods.value]));
    this.open(drawings.whole_run);
  }

  open(atlas) {
    this.atlas = atlas;
    this.hexagons = atlas.hexagons.map((hexagon) => new Hexagon(hexagon));
    this.root.querySelector(".merged").textContent = atlas.note;
    this.listPartitions();
    this.show(this.partition);
  }

  show(partition) {
    const { atlas, root } = this;
    const named = partition === null ? atlas.top : (atlas.top_by_partition[partition] ?? []);
    const records = partition === null ? sum(atlas.counts) : (atlas.counts[partition] ?? 0);
    this.partition = partition;
    this.picker.value = partition ?? "";
    for (const button of root.querySelectorAll(".partitions button")) {
      button.ariaPressed = button.value === String(partition);
    }
    this.map.show(this.hexagons, partition, named);
    root.querySelector(".chosen").textContent = this.describe(records);
    root.querySelector(".top-title").textContent =
      partition === null ? "Top cells" : `Top cells of partition ${partition}`;
    const rows = named.map((cell, rank) => this.cellRow(cell, rank + 1, cell.events / records));
    root.querySelector(".top tbody").replaceChildren(...rows);
  }

  describe(records) {
    const { partition, map } = this;
    const hexagons = count(map.loads.filter(Boolean).length, "hexagon");
    const unkeyed = records - sum(map.loads);
    const missing = unkeyed > 0 ? ` Not on the map: ${number(unkeyed)} without a cell.` : "";
    if (partition === null) return `${count(records, "record")} in ${hexagons}.${missing}`;
    const share = percent(records / sum(this.atlas.counts));
    return `Partition ${partition}: ${count(records, "record")} (${share}) in ${hexagons}.${missing}`;
  }

  listPartitions() {
    const { counts } = this.atlas;
    const total = sum(counts);
    const busiest = [...counts.keys()]
      .sort((a, b) => counts[b] - counts[a])
      .slice(0, Places.LISTED_PARTITIONS);
    const buttons = busiest.map((p) => {
      const bar = element("i", {});
      bar.style.width = `${(100 * counts[p]) / counts[busiest[0]]}%`;
      const share = percent(counts[p] / total);
      const onclick = () => this.choose(p === this.partition ? null : p);
      return element(
        "button",
        { type: "button", value: p, ariaLabel: `Partition ${p}, ${share}`, onclick },
        element("b", {}, p),
        element("span", {}, bar),
        share,
      );
    });
    this.root.querySelector(".partitions").replaceChildren(...buttons);
    this.root.querySelector(".even").textContent = `even is ${percent(1 / counts.length)}`;
  }

  cellRow(named, rank, share) {
    const onclick = () => this.map.goTo(named);
    const link = { type: "button", className: "link", title: "Show on the map", onclick };
    const figure = (text) => element("td", { className: "figure" }, text);
    return element(
      "tr",
      {},
      figure(rank),
      element("td", {}, element("button", link, element("code", {}, named.cell))),
      element("td", { className: "figure" }, `${named.lat.toFixed(4)}, ${named.lng.toFixed(4)}`),
      figure(named.partition),
      figure(number(named.events)),
      figure(percent(share)),
    );
  }
}
