// Draws the points that an element carries, in the colours of the page.
const HEIGHT = 260;
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

let plot;

const ifPowerOfTen = (value) => (value.toExponential(0).startsWith("1e") ? value : null);

function tick(value) {
  if (value === null) return "";
  if (value >= 1e-3 && value <= 1e3) return String(value);
  const [digits, power] = value.toExponential(0).replace("+", "").split("e");
  return (digits === "1" ? "" : `${digits}·`) + "10" + power.replace("-", "⁻").replace(/\d/g, (d) => RAISED[d]);
}

export function drawChart(holder) {
  plot?.destroy();
  plot = undefined;
  const box = holder.querySelector("[data-points]");
  if (!box) return;
  const [sizes, remainders] = JSON.parse(box.dataset.points);
  const colour = (name) => getComputedStyle(box).getPropertyValue(name);
  const rule = { stroke: colour("--rule"), width: 1, filter: (_, values) => values.map(ifPowerOfTen) };
  const axis = { stroke: colour("--muted"), grid: rule, ticks: rule, values: (_, ticks) => ticks.map(tick) };
  const options = {
    width: box.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false, distr: 3 }, y: { distr: 3 } },
    axes: [
      { ...axis, label: "sample size n" },
      { ...axis, label: "remainder" },
    ],
    series: [
      {},
      { stroke: colour("--accent"), width: 1.5, points: { show: true, size: 6, fill: colour("--accent") } },
      { stroke: colour("--muted"), dash: [5, 5], points: { show: false } },
    ],
  };
  plot = new uPlot(options, [sizes, remainders, sizes.map(() => 1)], box);
}
