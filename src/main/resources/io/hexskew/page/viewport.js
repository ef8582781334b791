// The part of the Earth that the map shows, in the equirectangular projection.

class Viewport {
  static KM_PER_DEGREE = 111.195;
  lng = 0;
  lat = 0;
  /** Pixels per degree of latitude. */
  zoom = 1;
  width = 1;
  height = 1;

  /** Pixels per degree of longitude. */
  get zoomX() {
    return this.zoom * Math.max(0.01, Math.cos((this.trueLatitude * Math.PI) / 180));
  }

  /** Where shapes and the scale bar are true: the middle of a close view, the equator of a far one. */
  get trueLatitude() {
    return this.lat * Math.max(0, 1 - this.height / this.zoom / 150);
  }

  x(lng) {
    return this.width / 2 + (lng - this.lng) * this.zoomX;
  }

  y(lat) {
    return this.height / 2 - (lat - this.lat) * this.zoom;
  }

  place(x, y) {
    return [
      this.lng + (x - this.width / 2) / this.zoomX,
      this.lat - (y - this.height / 2) / this.zoom,
    ];
  }

  /** What is on screen, with each place on it once. */
  bounds() {
    const across = Math.min(180, this.width / 2 / this.zoomX);
    const up = this.height / 2 / this.zoom;
    return {
      west: this.lng - across,
      east: this.lng + across,
      south: Math.max(-90, this.lat - up),
      north: Math.min(90, this.lat + up),
    };
  }

  pan(dx, dy) {
    this.lng = wrap(this.lng + dx / this.zoomX);
    this.lat = clamp(this.lat - dy / this.zoom, -90, 90);
  }

  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const [lng, lat] = this.place(x, y);
    this.zoom = clamp(this.zoom * factor, Math.min(this.width / 400, this.height / 200), 2e7);
    this.pan(0, this.y(lat) - y);
    this.pan(this.x(wrap(lng, this.lng)) - x, 0);
  }

  /** Shows all of a box. */
  fit({ west, east, south, north }) {
    const wholeWorld = east - west > 330;
    this.lng = wholeWorld ? 0 : wrap((west + east) / 2);
    this.lat = (south + north) / 2;
    // A few small cells would fill the map, and leave no town to tell where they are.
    this.zoom = (0.88 * this.height) / Math.max(north - south, Math.min(0.04, 12 * (north - south)));
    // Zooming out widens the degrees of longitude again, so this takes a few rounds.
    for (let round = 0; round < 4; round++) {
      const needed = (wholeWorld ? 360 : Math.min(360, (east - west) / 0.88)) * this.zoomX;
      this.zoom *= Math.min(1, this.width / needed);
    }
  }
}
