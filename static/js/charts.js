import { whenShown } from "./dom.js";

const TONES = ["accent", "mark-edge", "passed", "failed", "muted", "text"];
const POINTS = ["circle", "rect", "triangle", "rectRot", "star", "cross"];

/** A canvas cannot read the style sheet's colours, so an element resolves them. */
function colour(canvas, name) {
  canvas.style.color = `var(--${name})`;
  return getComputedStyle(canvas).color;
}

async function draw(canvas) {
  await import(canvas.dataset.library);
  const { kind, axis, labels, series } = JSON.parse(canvas.dataset.chart);
  const isBar = kind === "bar";
  const datasets = series.map(({ name, values, tone }, index) => {
    const ink = colour(canvas, tone || TONES[index % TONES.length]);
    const pointStyle = POINTS[index % POINTS.length];
    return { label: name, data: values, backgroundColor: ink, borderColor: ink, pointStyle };
  });
  Chart.defaults.color = colour(canvas, "muted");
  Chart.defaults.borderColor = colour(canvas, "line");
  Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
  Chart.getChart(canvas)?.destroy();
  const percent = { min: 0, max: 100, ticks: { stepSize: 25, callback: (value) => `${value}%` } };
  new Chart(canvas, {
    type: isBar ? "bar" : "line",
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      spanGaps: true,
      clip: false,
      layout: { padding: 6 },
      datasets: { bar: { maxBarThickness: 32, borderRadius: 3 }, line: { borderWidth: 2, pointRadius: 4 } },
      plugins: { legend: { display: series.length > 1, position: "bottom", labels: { usePointStyle: !isBar, boxWidth: 8, boxHeight: 8 } } },
      scales: {
        x: { stacked: isBar, grid: { display: false }, ticks: { maxRotation: 0 }, title: { display: true, text: axis } },
        y: isBar ? { stacked: true, ticks: { precision: 0 } } : percent,
      },
    },
  });
}

whenShown("[data-chart]", (canvas) => {
  draw(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw(canvas));
});
