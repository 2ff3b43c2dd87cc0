// The filters of the leaderboard and the plots. The address after # is their only state.
"use strict";

const PRICES = {cpu_hour: "$ per core-hour", gpu_hour: "$ per GPU-hour"};
const CALL_SETS = {raw: "Raw", dedup: "Dedup"};

const asked = () => new URLSearchParams(location.hash.slice(1));

function ask(name, value) {
  const query = asked();
  query.set(name, value);
  // A new experiment has prices of its own.
  if (name === "experiment") for (const price in PRICES) query.delete(price);
  location.hash = query;
}

function askedPrices(experiment) {
  const price = (name) => {
    const value = Number(asked().get(name) || NaN);
    return Number.isFinite(value) && value >= 0 ? value : experiment.prices[name];
  };
  return Object.fromEntries(Object.keys(experiment.prices).map((name) => [name, price(name)]));
}

// What the address asks for. A choice that this experiment or board does not have falls back to the first.
async function choose(metrics) {
  const query = asked();
  const among = (name, options) => (options.includes(query.get(name)) ? query.get(name) : options[0] ?? null);
  const named = (name, items) => items.find((item) => item.name === query.get(name)) ?? items[0];
  const experiment = named("experiment", SITE.experiments);
  const truthSet = named("truth_set", experiment.truth_sets);
  const relatives = experiment.relatives.filter(({name}) => experiment.boards.some((board) => board.relative === name));
  const relative = named("relative", relatives);
  const loaded = await Promise.all(
    [...(relative ? [relative.name] : []), null].map((name) => loadBoard(experiment, truthSet.name, name)));
  const boards = loaded.filter(Boolean);
  const strata = distinct(["all=all", ...boards.flatMap((board) => board.strata)]);
  const calls = among("calls", Object.keys(CALL_SETS));
  const stratum = among("stratum", strata);
  const views = boards.map((board) => board.view(calls, stratum));
  const [metric, prices] = [among("metric", metrics), askedPrices(experiment)];
  return {experiment, truthSet, relatives, relative, boards, strata, calls, stratum, views, metrics, metric, prices};
}

function control(name, title, field) {
  return h(`label.${name}`, {}, h("span", {}, title), field);
}

function menu(name, title, chosen, options) {
  const select = h("select", {name, onchange: () => ask(name, select.value)}, options);
  select.value = chosen;
  return control(name, title, select);
}

const option = (value, text) => h("option", {value}, text ?? value);
const truthSetTitle = ({name, release}) => (release ? `${name} (${release})` : name);
const relativeTitle = ({name, mya}) => (mya === null ? name : `${name} (${precise(mya)} Mya)`);

// The filters in words, less those that do not apply to what is shown.
function choiceTitle({experiment, truthSet, calls}, {relative, stratum}) {
  const parts = [
    experiment.name, truthSetTitle(truthSet), relative && `against ${relative.name}`, `${calls} calls`,
    stratum && stratumTitle(stratum),
  ];
  return parts.filter(Boolean).join(" · ");
}

function stratumOptions({strata, boards}) {
  const stratumOption = (stratum) => {
    const view = boards.map((board) => board.view("raw", stratum)).find(({size}) => size !== null);
    const text = view ? `${stratumTitle(stratum)} (${whole(view.size)})` : stratumTitle(stratum);
    return h(view?.isSmall ? "option.muted" : "option", {value: stratum}, text);
  };
  const axisOf = (stratum) => splitStratum(stratum)[0];
  return distinct(strata.map(axisOf)).map((axis) => {
    const options = strata.filter((stratum) => axisOf(stratum) === axis).map(stratumOption);
    return axis === "all" ? options : h("optgroup", {label: axisTitle(axis)}, options);
  });
}

function drawFilters(choice) {
  const {experiment, truthSet, relatives, relative, calls, stratum, metrics, metric, prices} = choice;
  const options = (items, title) => items.map((item) => option(item.name, title?.(item)));
  const price = ([name, title]) => control(name, title, h("input", {
    name, type: "number", min: 0, step: "any", value: prices[name], onchange: ({target}) => ask(name, target.value),
  }));
  const controls = [
    SITE.experiments.length > 1 && menu("experiment", "Experiment", experiment.name, options(SITE.experiments)),
    menu("truth_set", "Truth set", truthSet.name, options(experiment.truth_sets, truthSetTitle)),
    relative && menu("relative", "Relative", relative.name, options(relatives, relativeTitle)),
    menu("calls", "Calls", calls, Object.entries(CALL_SETS).map(([name, title]) => option(name, title))),
    menu("stratum", "Subset", stratum, stratumOptions(choice)),
    metric && menu("metric", "Score", metric, metrics.map((name) => option(name, metricTitle(name)))),
    hasPrices(experiment) && h("div.prices", {}, Object.entries(PRICES).map(price)),
  ];
  const form = document.getElementById("filters");
  const focused = document.activeElement.name;
  form.onsubmit = (event) => event.preventDefault();
  form.replaceChildren(...controls.filter(Boolean));
  form.elements[focused]?.focus();
}

const hasPrices = (experiment) => experiment.costs.some((cost) => cost.cost_usd_est !== null);

// Calls `draw(container, choice)` now and whenever the address changes, one drawing at a time.
function followFilters(draw, metrics = []) {
  const container = document.getElementById("view");
  const update = async () => {
    const address = location.hash;
    container.ariaBusy = true;
    try {
      const choice = await choose(metrics);
      drawFilters(choice);
      await draw(container, choice);
    } catch (error) {
      container.replaceChildren(h("p.notice", {role: "alert"}, error.message));
      throw error;
    } finally {
      for (const link of document.querySelectorAll("nav a")) link.hash = address;
      container.dataset.address = address;
      container.ariaBusy = false;
    }
  };
  let drawing = update();
  addEventListener("hashchange", () => (drawing = drawing.then(update, update)));
}
