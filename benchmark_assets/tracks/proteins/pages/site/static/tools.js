// The cost table of each tool card.
"use strict";

function costTable(experiment, costs) {
  const prices = experiment.prices;
  const metrics = Object.keys(COSTS).filter((name) => name !== "gpu_hours" || costs.some((cost) => cost[name] !== null));
  const cell = (cost, metric) => (cost.stage === "build" && COSTS[metric].unit
    ? h("td", {})
    : costCell(experiment, cost, metric, prices));
  const row = (cost) => h("tr", {},
    h("th", {scope: "row"}, cost.stage === "build" ? "Database build" : "Search", " ",
      h("small", {}, cost.setting ?? "all settings")),
    metrics.map((metric) => cell(cost, metric)),
    h("td", {"data-label": "Source"}, cost.source ?? "none", " ", h("small", {}, cost.hardware)));
  const builds = costs.filter((cost) => cost.stage === "build");
  return h("div.scroll.tall", {}, h("table.scores.stacking.even", {},
    h("thead", {}, h("tr", {}, h("th", {}, "Stage"), metrics.map(costHeader), h("th", {}, "Source"))),
    h("tbody", {}, [...builds, ...costs.filter((cost) => cost.stage !== "build")].map(row))));
}

for (const place of document.querySelectorAll("[data-tool]")) {
  const experiment = SITE.experiments[place.dataset.experiment];
  const costs = experiment.costs.filter((cost) => cost.tool === place.dataset.tool);
  const notes = distinct(costs.map((cost) => cost.note).filter(Boolean));
  if (costs.length) place.append(costTable(experiment, costs), ...notes.map((note) => h("p.caption", {}, note)));
  else place.append(h("p.caption", {}, "No cost is recorded."));
}
