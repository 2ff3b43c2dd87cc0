// The tool cards of one experiment, each with its costs at the reader's prices.
"use strict";

followAddress((choose, view) => {
  const experiment = choose.experiment(SITE.experiments);
  const prices = choosePrices(choose, experiment);
  const cards = document.querySelectorAll("template.cards")[SITE.experiments.indexOf(experiment)].content.cloneNode(true);
  for (const place of cards.querySelectorAll("[data-tool]")) {
    const {tool} = place.dataset;
    const costs = experiment.costs.filter((cost) => cost.tool === tool);
    place.append(costs.length ? costTable(experiment, costs, prices) : h("p.caption", {}, "No cost is recorded."));
    const save = () => saveRecords(`${tool}-cost`, costs.map((cost) => costRecord(cost, prices)));
    place.closest(".card").querySelector(".save")?.addEventListener("click", save);
  }
  view.replaceChildren(priceNotice(experiment, prices) ?? "", cards);
});
