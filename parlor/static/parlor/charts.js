// The analysis page's trend: bars for the period, a dashed line for the one before. A bar opens its dates.
(() => {
  const section = document.getElementById("trend");
  if (!section) return;
  const { points, names, has_past: hasPast } = JSON.parse(document.getElementById("trend-data").textContent);
  const style = getComputedStyle(document.body);
  const colour = (name) => style.getPropertyValue(name).trim();
  Chart.defaults.font.family = style.fontFamily;
  Chart.defaults.color = colour("--soft");

  function datasets() {
    const figure = section.querySelector("input:checked").value;
    const series = (key) => ({ label: names[key], data: points.map((point) => point[key]?.[figure] ?? null) });
    const line = { type: "line", borderWidth: 2, borderDash: [5, 4], pointRadius: 2, pointStyle: "circle" };
    const sets = [
      { ...series("now"), backgroundColor: colour("--felt"), borderRadius: 3, pointStyle: "rect", order: 2 },
      { ...series("before"), ...line, borderColor: colour("--amber"), backgroundColor: colour("--amber"), order: 1 },
    ];
    if (figure === "games" && hasPast) {
      const outlined = { backgroundColor: colour("--blue-tint"), borderColor: colour("--blue"), borderWidth: 1 };
      sets.push({ label: names.past, data: points.map((point) => point.past), ...outlined, pointStyle: "rect", order: 3 });
    }
    return sets.filter((set) => set.data.some((value) => value !== null));
  }

  // A finger has no hover, so its first tap shows the figures and its second opens them.
  let tapped = null;
  function open(event, [element]) {
    if (!element) return;
    if (matchMedia("(hover: hover)").matches || tapped === element.index) location.href = points[element.index].url;
    tapped = element.index;
  }

  function axisLabel(value) {
    const figure = value.toLocaleString(document.documentElement.lang);
    return section.querySelector("input:checked").value === "sales" ? section.querySelector(".chart").dataset.oneYen.replace("1", figure) : figure;
  }

  const chart = new Chart(section.querySelector("canvas"), {
    type: "bar",
    data: { labels: points.map((point) => point.label), datasets: datasets() },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: document.documentElement.lang,
      interaction: { mode: "index", intersect: false },
      onClick: open,
      scales: {
        x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 12 } },
        y: { beginAtZero: true, ticks: { precision: 0, maxTicksLimit: 6, callback: axisLabel } },
      },
      plugins: {
        legend: { position: "bottom", labels: { usePointStyle: true, boxHeight: 9, sort: (a, b) => a.datasetIndex - b.datasetIndex } },
        tooltip: { callbacks: { title: ([item]) => points[item.dataIndex].title } },
      },
    },
  });
  section.addEventListener("change", () => {
    chart.data.datasets = datasets();
    chart.update();
  });
  // The width of A4 inside its margins.
  addEventListener("beforeprint", () => chart.resize(680, 220));
  addEventListener("afterprint", () => chart.resize());
})();
