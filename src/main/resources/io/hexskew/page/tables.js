// A table that is wider than its box says so: a phone shows no scroll bar.

for (const box of document.querySelectorAll(".scroll")) {
  const check = () => box.classList.toggle("cut", box.scrollWidth > box.clientWidth + 1);
  // The sign changes the box's height, which an observer may not do within its own frame.
  const observer = new ResizeObserver(() => requestAnimationFrame(check));
  [box, ...box.children].forEach((part) => observer.observe(part));
}
