// Draws the points that an element carries, in the colours of the page.
// The axes hold exponents, because uPlot's own logarithmic axes lose their labels beyond 10²².
const HEIGHT = 260;
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const DECADES_A_TICK = [1, 2, 5, 10, 20, 50, 100, 200];

const exponents = (values) => values.map((value) => (value === null ? null : Math.log10(value)));
const raised = (power) => String(power).replace("-", "⁻").replace(/\d/g, (digit) => RAISED[digit]);
const tick = (power) => (Math.abs(power) <= 3 ? String(Number(`1e${power}`)) : `10${raised(power)}`);
const wholeDecades = (_, low, high) => [Math.floor(low), Math.floor(high) + 1];

let plot;

export function drawChart(holder) {
  plot?.destroy();
  plot = undefined;
  const box = holder.querySelector("[data-points]");
  if (!box) return;
  const [sizes, remainders] = JSON.parse(box.dataset.points).map(exponents);
  const colour = (name) => getComputedStyle(box).getPropertyValue(name);
  const rule = { stroke: colour("--rule"), width: 1 };
  const labels = { incrs: DECADES_A_TICK, values: (_, powers) => powers.map(tick) };
  const axis = { stroke: colour("--muted"), grid: rule, ticks: rule, ...labels };
  const options = {
    width: box.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false }, y: { range: wholeDecades } },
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
  plot = new uPlot(options, [sizes, remainders, exponents(sizes.map(() => 1))], box);
}
