// Draws each chart of parts/chart.html in the page's own colours.

function colour(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function template() {
  const axis = { gridcolor: colour("line"), zerolinecolor: colour("line"), automargin: true, title: { standoff: 8 } };
  return {
    layout: {
      font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("muted") },
      colorway: [colour("accent"), "#ee7733", "#009988", "#aa4499", "#33bbee", "#999933", "#777777"],
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { t: 10, r: 10, b: 10, l: 10 },
      legend: { orientation: "h", yanchor: "bottom", y: 1 },
      height: 300,
      xaxis: axis,
      yaxis: axis,
    },
  };
}

function draw() {
  for (const chart of document.querySelectorAll(".chart")) {
    const { data, layout } = JSON.parse(chart.nextElementSibling.textContent);
    Plotly.react(chart, data, { ...layout, template: template() }, { displayModeBar: false, responsive: true });
  }
}

draw();
document.addEventListener("themechange", draw);
document.addEventListener("htmx:afterSettle", draw);
