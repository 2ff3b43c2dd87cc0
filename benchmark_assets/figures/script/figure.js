// Draws a Figure of figure.py, with its title, its caption and a button that saves it.
"use strict";

const MAX_WIDENING = 3.5;
// Figures are laid out for print, where type is smaller than on a screen.
const SCREEN_ZOOM = 1.45;

const withWords = (text, words) => text.replace(/\{(\w+)\}/g, (_, name) => (words[name] === true ? "" : words[name]));

function figureCaption({sentences, words}) {
  const applies = (sentence) => [...sentence.matchAll(/\{(\w+)\}/g)].every(([, name]) => words[name]);
  return sentences.filter(applies).map((sentence) => withWords(sentence, words)).join(" ");
}

function filledSpec(figure, isCaptioned) {
  const {title, rows, words} = figure;
  const spec = structuredClone(figure.spec);
  if (spec.facet) {
    const panels = new Set(rows.map(({panel}) => panel)).size;
    const columns = Math.ceil(panels / Math.ceil(panels / spec.columns));
    const widening = Math.min(spec.columns / columns, MAX_WIDENING);
    spec.spec.width *= widening;
    if (typeof spec.spec.height === "number") spec.spec.height *= Math.sqrt(widening);
    spec.columns = columns;
  }
  if (!isCaptioned) delete spec.title;
  const value = {...words, heading: withWords(title, words), caption: figureCaption(figure)};
  return {...spec, params: [{name: "words", value}], datasets: {rows: structuredClone(rows)}};
}

// Vega would warn of every layer that has no row, such as the bars where there is no interval.
const ERRORS_ONLY = 1;

const embedded = (element, figure, isCaptioned) =>
  vegaEmbed(element, filledSpec(figure, isCaptioned), {renderer: "svg", actions: false, logLevel: ERRORS_ONLY});

async function saveFigure(figure) {
  const {view, finalize} = await embedded(h("div"), figure, true);
  const svg = await view.toSVG();
  finalize();
  h("a", {href: URL.createObjectURL(new Blob([svg], {type: "image/svg+xml"})), download: `${figure.name}.svg`}).click();
}

// Without rows, the word `why_empty` stands in place of the caption and the chart.
async function figureCard(figure) {
  const {name, title, rows, words} = figure;
  const card = (caption, action, plot) => Object.assign(
    h("figure.card", {"data-name": name},
      h("div.heading", {}, h("h3", {}, withWords(title, words)), action), h("figcaption.caption", {}, caption), plot),
    {figure});
  if (!rows.length) return card(words.why_empty ?? "There is nothing to draw.");
  const plot = h("div.plot");
  const {finalize} = await embedded(plot, figure, false);
  const svg = plot.querySelector("svg");
  const width = svg.width.baseVal.value;
  svg.style.cssText = `width: 100%; height: auto; min-width: ${0.9 * width}px; max-width: ${SCREEN_ZOOM * width}px`;
  const save = h("button.action", {onclick: () => saveFigure(figure), "data-key": `save ${name}`}, "Download SVG");
  return Object.assign(card(figureCaption(figure), save, h("div.scroll", {}, plot)), {finalize});
}

async function drawFigure(container, figure) {
  container.append(await figureCard(figure));
}

// Replaces what the container shows, all at once. An unchanged figure stays, so that typing a price redraws only one.
async function showFigures(container, figures) {
  const shown = new Map([...container.children].map((card) => [JSON.stringify(card.figure), card]));
  const cards = await Promise.all(figures.map((figure) => shown.get(JSON.stringify(figure)) ?? figureCard(figure)));
  for (const card of shown.values()) if (!cards.includes(card)) card.finalize?.();
  container.replaceChildren(...cards);
}

addEventListener("DOMContentLoaded", () => {
  for (const place of document.querySelectorAll("[data-figure]")) drawFigure(place, JSON.parse(place.dataset.figure));
});
