// The geometry of the map's hexagons.

class Hexagon {
  /** `ring` alternates longitude and latitude, and `on` partition and records. */
  constructor({ cell, ring, on }) {
    const lngs = ring.filter((_, i) => i % 2 === 0);
    const lats = ring.filter((_, i) => i % 2 === 1);
    this.cell = cell;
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

  /** The turns of 360° at which it shows within `bounds`: two where the map's edge cuts it. */
  shifts({ west, east, south, north }) {
    if (this.north < south || this.south > north) return [];
    return [-360, 0, 360].filter((shift) => this.east + shift > west && this.west + shift < east);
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

/** Leaves out far strays, such as a few failed fixes at 0°, 0°, which would shrink a city to a dot. */
function withoutStrays(hexagons) {
  const middle = (values) => values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
  const { west, east } = extent(hexagons);
  const lng = middle(hexagons.map((h) => wrap(h.lng, (west + east) / 2)));
  const lat = middle(hexagons.map((h) => h.lat));
  const reach = (h) => Math.hypot(wrap(h.lng - lng), h.lat - lat) + h.north - h.south;
  const reaches = hexagons.map(reach).sort((a, b) => a - b);
  const limit = 4 * reaches[Math.floor(0.9 * (reaches.length - 1))];
  return hexagons.filter((h) => reach(h) <= limit);
}
