// The explanations and the sweep plots of the cluster page.
"use strict";

// For each figure: its title, its meaning, and the figures that are divided. A median has only what it is taken over.
const CLUSTER_FIGURES = {
  "detection.recall": [
    "Detection recall", "The known clusters in scope that one prediction covers enough of, over all those in scope.",
    "detection.n_recovered", "detection.n_clusters",
  ],
  "reciprocal.recall": [
    "Reciprocal recall",
    "The known clusters in scope whose overlap with one prediction is enough of both, over all those in scope.",
    "reciprocal.n_recovered", "reciprocal.n_clusters",
  ],
  "detection.matched_prediction_frac": [
    "Matched prediction fraction",
    "The predictions in scope that match a known cluster, over all those in scope. It is not a precision.",
    "detection.n_matched_predictions", "detection.n_predictions",
  ],
  "nucleotide.precision": [
    "Nucleotide precision", "The predicted bases that lie in a known cluster, over all predicted bases in scope.",
    "nucleotide.intersect_bp", "nucleotide.predicted_bp",
  ],
  "boundary.median_prediction_coverage": [
    "Median prediction coverage",
    "The median, over matched predictions, of the largest overlap with one known cluster over the prediction's length.",
    null, "detection.n_matched_predictions",
  ],
  "boundary.n_clusters_recovered_by_union_only": [
    "Splits", "The known clusters that several predictions together cover enough of, but no single one does.",
  ],
  "boundary.n_merged_predictions": ["Merges", "The predictions that match two or more known clusters."],
};

const CLUSTER_FACTS = {
  "scope.n_clusters_in_scope": "Known clusters in scope",
  "scope.n_predictions_in_scope": "Predictions in scope",
  "scope.min_p_bgc": "Lowest score kept",
  "criterion.min_cluster_frac": "Overlap needed, of the cluster",
  "criterion.min_prediction_frac": "Of the prediction",
  reciprocal_frac: "Of both, for a reciprocal match",
};

const WHEN_ZERO = {
  "detection.n_clusters": "no known cluster in scope",
  "reciprocal.n_clusters": "no known cluster in scope",
  "detection.n_predictions": "no prediction in scope",
  "nucleotide.predicted_bp": "no prediction in scope",
  "detection.n_matched_predictions": "no matched prediction",
};

const finderOf = (element) => JSON.parse(element.closest("[data-finder]").dataset.finder);

// benchmark.json has 0 for a ratio or a median of nothing, which a reader would take for a score.
function whyUndefined(figures, metric) {
  const [, , , total] = CLUSTER_FIGURES[metric];
  return figures[total] === 0 ? WHEN_ZERO[total] : null;
}

for (const button of document.querySelectorAll("[data-finder] .number")) {
  const {experiment, scope, tool, figures, notes, inputs} = finderOf(button);
  const {metric} = button.dataset;
  const [title, meaning, part, total] = CLUSTER_FIGURES[metric];
  const why = whyUndefined(figures, metric);
  if (why) {
    button.textContent = "undefined";
    button.after(h("small", {}, why));
    button.parentElement.classList.add("unknown");
  }
  button.onclick = () => explain({
    title,
    value: button.textContent,
    subject: `${tool} · scope ${scope}`,
    meaning,
    formula: part && !why && `${whole(figures[part])} / ${whole(figures[total])} = ${precise(figures[metric])}`,
    note: why ? `There is ${why}. The result files hold 0 here.` : notes[metric],
    facts: Object.entries(CLUSTER_FACTS).map(([name, label]) => [label, precise(figures[name])]),
    inputs: [inputs],
    experiment,
    options: {tool, scope, metric},
  });
}

for (const card of document.querySelectorAll(".scope")) {
  const finders = [...card.querySelectorAll("[data-finder]")].map(finderOf);
  const record = ({experiment, scope, tool, reason, figures, notes}) => ({
    experiment, scope, tool, not_run: reason, n_clusters_in_scope: figures["scope.n_clusters_in_scope"],
    ...Object.fromEntries(Object.keys(CLUSTER_FIGURES).map((metric) =>
      [metric, whyUndefined(figures, metric) ? null : figures[metric]])),
    notes: Object.keys(CLUSTER_FIGURES)
      .map((metric) => [metric, whyUndefined(figures, metric) ?? notes[metric]])
      .filter(([, note]) => note).map((pair) => pair.join(": ")).join("; "),
  });
  const [{experiment, scope}] = finders;
  card.querySelector(".save").onclick = () => saveRecords(`${experiment}-${scope}`, finders.map(record));
}

const allSweeps = [...document.querySelectorAll("[data-sweeps]")].map((place) => [place, JSON.parse(place.dataset.sweeps)]);
const sweptTools = distinct(allSweeps.flatMap(([, {tools}]) => tools));
for (const [place, {experiment, scope, tools, sweeps}] of allSweeps) {
  const traces = sweeps.map(({min_p_bgc: x, recall: y, n_predictions: kept}, position) => {
    const style = seriesStyle(tools[position], sweptTools.indexOf(tools[position]));
    return {
      ...style, x, y, mode: "lines+markers", line: {...style.line, shape: "vh"}, marker: {...style.marker, size: 5},
      hovertext: x.map((score, i) => hoverText(
        `${tools[position]}, scores from ${precise(score)}`, `recall ${fraction(y[i])}, ${counted(kept[i], "prediction")}`)),
    };
  });
  addFigure(place, {
    title: "Recall as the score threshold rises",
    subject: `${experiment} · scope ${scope}`,
    caption: "For finders that give a score. Two finders' scores are not on one scale.",
    traces,
    xaxis: plotAxis("Lowest score kept"),
    yaxis: plotAxis("Detection recall", {range: [-0.03, 1.03]}),
  });
}
