// Draws a Figure of figure.py, with its title, its caption and a button that saves it.
"use strict";

const MAX_WIDENING = 3.5;
// Figures are laid out for print, where type is smaller than on a screen.
const SCREEN_ZOOM = 1.3;

const withWords = (text, words) => text.replace(/\{(\w+)\}/g, (_, name) => words[name]);

function figureCaption({sentences, words}) {
  const applies = (sentence) => [...sentence.matchAll(/\{(\w+)\}/g)].every(([, name]) => words[name]);
  return sentences.filter(applies).map((sentence) => withWords(sentence, words)).join(" ");
}

function filledSpec(figure, {isCaptioned}) {
  const {title, rows, words} = figure;
  const spec = structuredClone(figure.spec);
  if (spec.facet) {
    const panels = new Set(rows.map(({panel}) => panel)).size;
    const columns = Math.ceil(panels / Math.ceil(panels / spec.columns));
    spec.spec.width *= Math.min(spec.columns / columns, MAX_WIDENING);
    spec.columns = columns;
  }
  if (!isCaptioned) delete spec.title;
  const value = {...words, heading: withWords(title, words), caption: figureCaption(figure)};
  return {...spec, params: [{name: "words", value}], datasets: {rows: structuredClone(rows)}};
}

async function saveFigure(figure) {
  const {spec} = vegaLite.compile(filledSpec(figure, {isCaptioned: true}));
  const svg = await new vega.View(vega.parse(spec), {renderer: "none"}).toSVG();
  h("a", {href: URL.createObjectURL(new Blob([svg], {type: "image/svg+xml"})), download: `${figure.name}.svg`}).click();
}

// Without rows, the word `why_empty` stands in place of the caption and the chart.
async function drawFigure(container, figure) {
  const title = withWords(figure.title, figure.words);
  const isDrawn = figure.rows.length > 0;
  const plot = h("div.plot");
  container.append(h("figure.card", {"data-name": figure.name},
    h("div.heading", {}, h("h3", {}, title), isDrawn && h("button.action", {onclick: () => saveFigure(figure)}, "Download SVG")),
    h("figcaption.caption", {}, isDrawn ? figureCaption(figure) : figure.words.why_empty ?? "There is nothing to draw."),
    isDrawn && h("div.scroll", {}, plot)));
  if (!isDrawn) return;
  await vegaEmbed(plot, filledSpec(figure, {isCaptioned: false}), {renderer: "svg", actions: false});
  const svg = plot.querySelector("svg");
  const width = svg.width.baseVal.value;
  plot.style.cssText = "display: block; height: auto";
  svg.style.cssText = `width: 100%; height: auto; min-width: ${0.9 * width}px; max-width: ${SCREEN_ZOOM * width}px`;
}

addEventListener("DOMContentLoaded", () => {
  for (const place of document.querySelectorAll("[data-figure]")) drawFigure(place, JSON.parse(place.dataset.figure));
});
