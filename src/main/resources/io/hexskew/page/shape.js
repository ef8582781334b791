// The geometry of the map's cells.

class Shape {
  /** `ring` alternates longitude and latitude, and `on` partition and records. */
  constructor({ cell, resolution, ring, on }) {
    const lngs = ring.filter((_, i) => i % 2 === 0);
    const lats = ring.filter((_, i) => i % 2 === 1);
    this.cell = cell;
    this.resolution = resolution;
    this.ring = ring;
    this.on = on;
    this.west = Math.min(...lngs);
    this.east = Math.max(...lngs);
    this.south = Math.min(...lats);
    this.north = Math.max(...lats);
    this.lng = (this.west + this.east) / 2;
    this.lat = (this.south + this.north) / 2;
    this.total = sum(on.filter((_, i) => i % 2 === 1));
  }

  /** Its records on one partition, or on all for null. */
  load(partition) {
    if (partition === null) return this.total;
    const at = this.on.findIndex((value, i) => i % 2 === 0 && value === partition);
    return at < 0 ? 0 : this.on[at + 1];
  }

  contains(anyLng, lat) {
    const { ring } = this;
    const lng = wrap(anyLng, this.lng);
    let inside = false;
    for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
      if (ring[i + 1] > lat === ring[j + 1] > lat) continue;
      const along = (lat - ring[i + 1]) / (ring[j + 1] - ring[i + 1]);
      if (lng < ring[i] + along * (ring[j] - ring[i])) inside = !inside;
    }
    return inside;
  }
}
