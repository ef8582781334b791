// Brings each topic's section to life. A partition chosen anywhere in it is chosen everywhere.

document.querySelectorAll(".topic").forEach((section, i) => {
  const drawings = DATA.topics[i];
  const choose = (partition) => {
    timeline.charts.choose(partition);
    load?.show(partition);
  };
  const timeline =
    drawings.timeline && new Timeline(section.querySelector(".timeline"), drawings, choose);
  const load = drawings.periods[0] && new Load(section.querySelector(".load"), drawings, choose);
});
