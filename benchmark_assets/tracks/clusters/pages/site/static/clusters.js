// The cluster page: its explanations, CSV files, figures and costs.
"use strict";

const CLUSTER_FACTS = {
  "scope.n_clusters_in_scope": "Known clusters in scope",
  "scope.n_predictions_in_scope": "Predictions in scope",
  "scope.min_p_bgc": "Lowest score kept",
  "criterion.min_cluster_frac": "Overlap needed, of the cluster",
  "criterion.min_prediction_frac": "Of the prediction",
  reciprocal_frac: "Of both, for a reciprocal match",
};

function explainFigure(scope, {tool, figures, shown, inputs}, metric, text) {
  const {title, meaning, part, whole: total} = SITE.metrics[metric];
  const {value, low, high, note} = shown[metric];
  explain({
    title,
    value: low === null ? text : `${text} (${range(low, high)})`,
    subject: `${tool} · scope ${scope.name}`,
    meaning,
    formula: part && value !== null && `${whole(figures[part])} / ${whole(figures[total])} = ${precise(value)}`,
    note: value === null ? `There is ${note}. The result files hold 0 here.` : note,
    facts: Object.entries(CLUSTER_FACTS).map(([name, label]) => [label, precise(figures[name])]),
    inputs: [inputs],
    experiment: scope.experiment,
    options: {tool, scope: scope.name, metric},
  });
}

async function setUpScope(card) {
  const scope = await loadData(card.dataset.address);
  for (const button of card.querySelectorAll("[data-finder] .number")) {
    const finder = scope.finders[button.closest("tr").dataset.finder];
    button.onclick = () => explainFigure(scope, finder, button.dataset.metric, button.textContent);
  }
  card.querySelector(".save").onclick = () => saveRecords(`${scope.experiment}-${scope.name}`, scope.records);
  for (const button of card.querySelectorAll("[data-records]")) {
    button.onclick = () => saveRecords(button.dataset.file, JSON.parse(button.dataset.records));
  }
  for (const figure of scope.figures) await drawFigure(card.querySelector(".figures"), figure);
  return {...scope, card, clusters: scope.known && knownClusters(scope.known, SITE.outcomes)};
}

function finderCosts(experiment, prices) {
  const tools = distinct(experiment.costs.filter(({source}) => source).map(({tool}) => tool));
  const others = distinct(experiment.costs.map(({tool}) => tool)).filter((tool) => !tools.includes(tool));
  const unknown = h("p.caption", {}, `No cost is recorded for ${others.join(", ") || "any finder"}. `,
    "Add a trace and a rule, or figures in compute.reported.");
  if (!tools.length) return [unknown];
  const save = () => saveRecords(`${experiment.name}-finder-costs`, experiment.costs.map((cost) => costRecord(cost, prices)));
  return [priceNotice(experiment, prices) ?? "", h("section.card.costs", {},
    h("div.heading", {},
      h("h2", {}, "What each finder's whole run cost"), h("button.action", {onclick: save}, "Download CSV")),
    h("p.caption", {}, "It covers all the genomes that the finder was run on, whatever the scope."),
    others.length > 0 && unknown,
    tools.map((tool) => [
      h("h3", {}, breakable(tool)),
      costTable(experiment, experiment.costs.filter((cost) => cost.tool === tool), prices),
    ]))];
}

const scopesOfPage = Promise.all([...document.querySelectorAll(".scope")].map(setUpScope));

followAddress(async (choose, view) => {
  const scopes = (await scopesOfPage).filter(({known}) => known);
  const filters = clusterFilters(distinct(scopes.flatMap(({known}) => known.codes.map(([tool]) => tool))));
  const filter = choose.named("clusters", "Clusters listed", filters, {text: ({text}) => text, isShown: false});
  const limit = Math.max(FIRST_LISTED, Number(asked().get("clusters_listed")) || 0);
  for (const scope of scopes) {
    // A list that stays as it is keeps its place while a price is typed.
    if (scope.listed === `${limit} ${filter.name}`) continue;
    drawKnown(scope.card.querySelector(".known"), scope, filters, filter, limit);
    scope.listed = `${limit} ${filter.name}`;
  }
  const experiment = choose.experiment(SITE.experiments);
  view.replaceChildren(...finderCosts(experiment, choosePrices(choose, experiment)));
});
