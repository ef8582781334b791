// Brings each topic's section to life. A partition chosen anywhere in it is chosen everywhere.

const topics = JSON.parse(document.getElementById("drawings").textContent);

document.querySelectorAll(".topic").forEach((section, i) => {
  const drawings = topics[i];
  const choose = (partition) => {
    timeline.charts.choose(partition);
    places?.show(partition);
  };
  const timeline =
    drawings.timeline && new Timeline(section.querySelector(".timeline"), drawings, choose);
  const places =
    drawings.whole_run && new Places(section.querySelector(".places"), drawings, choose);
});
