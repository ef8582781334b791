// Keyboard control of the charts and the map.

/** Runs the action named by a key, and leaves the browser's own shortcuts alone. */
function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key === "=" ? "+" : event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  });
}
