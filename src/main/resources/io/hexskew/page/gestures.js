// Dragging and pinching, for the map and the charts. One finger up or down still scrolls the page.

/** A pointer moves fewer pixels than this in a click, and more in a drag. */
const DRAG = 5;

/**
 * Calls `move({factor, x, y, dx, dy})` while two fingers are on `target`: they have spread by
 * `factor`, and their middle has moved by `dx, dy` to `x, y` within it.
 */
function onPinch(target, move) {
  let before = null;
  const follow = (event) => {
    if (event.touches.length !== 2) return (before = null);
    if (event.cancelable) event.preventDefault();
    const [a, b] = event.touches;
    const { left, top } = target.getBoundingClientRect();
    const [x, y] = [(a.clientX + b.clientX) / 2 - left, (a.clientY + b.clientY) / 2 - top];
    const spread = Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
    if (before) move({ factor: spread / before.spread, x, y, dx: x - before.x, dy: y - before.y });
    before = { x, y, spread };
  };
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    target.addEventListener(type, follow, { passive: false });
  }
}

/** Calls `drag(dx, dy)` while one pointer is down and moves, and `click(event)` if it never did. */
function onDrag(target, { drag, click }) {
  const down = new Map();
  let moved = 0;
  target.addEventListener("pointerdown", (event) => {
    moved = down.size === 0 ? 0 : Infinity;
    down.set(event.pointerId, event);
    target.setPointerCapture(event.pointerId);
  });
  target.addEventListener("pointermove", (event) => {
    const last = down.get(event.pointerId);
    if (!last) return;
    down.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    moved += Math.hypot(dx, dy);
    if (down.size === 1) drag?.(dx, dy);
  });
  target.addEventListener("lostpointercapture", (event) => down.delete(event.pointerId));
  target.addEventListener("click", (event) => moved < DRAG && click(event));
}
