// A Plotly figure with a title, a caption and a button that saves it as SVG.
"use strict";

// Okabe and Ito's colours, each paired with a shape and a dash so that none depends on colour.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "star", "pentagon"];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"];

// Plotly reads its own subset of HTML in every label.
const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const hoverText = (...lines) => lines.filter(Boolean).map(literal).join("<br>");

function seriesStyle(name, position) {
  const color = COLOURS[position % COLOURS.length];
  return {
    name: literal(name),
    hoverinfo: "text",
    cliponaxis: false,
    marker: {color, size: 9, symbol: SYMBOLS[position % SYMBOLS.length]},
    line: {color, width: 2, dash: DASHES[position % DASHES.length]},
  };
}

function plotAxis(title, options) {
  return {
    title: {text: literal(title), standoff: 8}, gridcolor: "#eceff2", linecolor: "#c6ccd3", zeroline: false,
    automargin: true, fixedrange: true, ...options,
  };
}

// Without traces, the caption stands alone.
async function addFigure(container, {title, subject, caption, traces, xaxis, yaxis}) {
  const plot = h("div.plot", {role: "img", "aria-label": title});
  const save = () => {
    // Away from the page, a figure has to say what it shows.
    const heading = {text: literal(title), subtitle: {text: literal(subject)}, x: 0.01, y: 0.96};
    const headed = {...plot.layout, title: heading, margin: {...plot.layout.margin, t: 84}, legend: {}};
    Plotly.downloadImage({data: plot.data, layout: headed}, {format: "svg", filename: title, width: 900, height: 520});
  };
  container.append(h("figure.card", {},
    h("div.heading", {}, h("h3", {}, title), traces.length > 0 && h("button.action", {onclick: save}, "Download SVG")),
    h("figcaption.caption", {}, caption),
    traces.length > 0 && plot));
  if (!traces.length) return;
  const layout = {
    xaxis,
    yaxis,
    showlegend: true,
    legend: {orientation: "h", x: 0, y: 1.02, yanchor: "bottom"},
    margin: {l: 8, r: 12, t: 8, b: 8},
    font: {family: "system-ui, Helvetica, Arial, sans-serif", size: 12, color: "#1d2733"},
    hovermode: "closest",
    dragmode: false,
  };
  await Plotly.newPlot(plot, traces, layout, {displayModeBar: false, responsive: true});
}
