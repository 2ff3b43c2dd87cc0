// Showing and explaining rows of the compute table.
"use strict";

function memory(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(bytes) / 10));
  return `${significant(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

const COSTS = {
  core_hours: {
    title: "Core-hours",
    meaning: "Reserved cores times wall time, summed over the tasks that made the result.",
  },
  gpu_hours: {
    title: "GPU-hours",
    meaning: "Reserved GPUs times wall time, summed over the tasks that made the result.",
  },
  wasted_core_hours: {
    title: "Wasted core-hours",
    meaning: "The core-hours of failed, aborted and superseded tasks. They are no part of the cost.",
  },
  peak_rss_bytes: {title: "Peak memory", format: memory, csvUnit: "bytes", meaning: "The largest resident memory of any one task."},
  core_hours_per_1000_queries: {
    title: "Core-hours",
    unit: "per 1,000 queries",
    meaning: "Reserved cores times wall time, divided by the relatives and the queries searched, times 1,000.",
  },
  cost_usd_est: {
    title: "Cost",
    unit: "per 1,000 queries",
    csvUnit: "dollars per 1,000 queries",
    format: (dollars) => `$${significant(dollars)}`,
    meaning: "Core-hours and GPU-hours for 1,000 queries against one relative, times their prices. Memory is not priced.",
  },
};

const WHOLE_RUN_COSTS = {
  ...Object.fromEntries(Object.entries(COSTS).filter(([, {unit}]) => !unit)),
  cost_usd_est: {
    ...COSTS.cost_usd_est,
    unit: "for the whole run",
    csvUnit: "dollars for the whole run",
    meaning: "The run's core-hours and GPU-hours, times their prices. Memory is not priced.",
  },
};

const NO_COST = "Nothing records this search's cost: add a trace and a rule, or figures in compute.reported.";
const PRICES = {cpu_hour: "$ per core-hour", gpu_hour: "$ per GPU-hour"};

// The reader's prices. There are fields for them only where something has a price.
function choosePrices(choose, {costs, prices}) {
  if (costs.every((cost) => cost.cost_usd_est === null)) return prices;
  return Object.fromEntries(Object.entries(PRICES).map(([name, title]) => [name, choose.amount(name, title, prices[name])]));
}

const isRepriced = (experiment, prices) => Object.keys(PRICES).some((name) => prices[name] !== experiment.prices[name]);

function priceNotice(experiment, prices) {
  if (!isRepriced(experiment, prices)) return null;
  const inWords = ({cpu_hour: core, gpu_hour: gpu}) => `$${core} a core-hour and $${gpu} a GPU-hour`;
  return h("p.notice.prices", {}, `Dollars are at your prices: ${inWords(prices)}. The study's are ${inWords(experiment.prices)}. `,
    h("button.link", {onclick: () => ask({cpu_hour: null, gpu_hour: null})}, "Use the study's"));
}

function searchCost(experiment, tool, setting) {
  const key = (...names) => JSON.stringify(names);
  experiment.costOf ??= new Map(experiment.costs.map((cost) => [key(cost.stage, cost.tool, cost.setting), cost]));
  return experiment.costOf.get(key("search", tool, setting)) ?? {tool, setting, stage: "search", note: NO_COST};
}

// The core-hours and GPU-hours that have a price: those of 1,000 queries, or of the whole run where there are no queries.
const pricedHours = (cost) => (cost.is_whole_run
  ? [cost.core_hours, cost.gpu_hours]
  : [cost.core_hours_per_1000_queries, cost.gpu_hours_per_1000_queries]);

function costValue(cost, metric, prices) {
  if (metric !== "cost_usd_est" || cost[metric] == null) return cost[metric] ?? null;
  const [cores, gpus] = pricedHours(cost);
  return cores * prices.cpu_hour + (gpus ?? 0) * prices.gpu_hour;
}

function costText(cost, metric, prices) {
  const value = costValue(cost, metric, prices);
  return value === null ? "unknown" : (COSTS[metric].format ?? significant)(value);
}

const figuresOf = (cost) => (cost?.is_whole_run ? WHOLE_RUN_COSTS : COSTS);
const costHeader = (metric, cost) => h("th", {}, COSTS[metric].title, " ", h("small", {}, figuresOf(cost)[metric].unit));
const costLabel = (metric, cost) => [COSTS[metric].title, figuresOf(cost)[metric].unit].join(" ").trim();

const costButton = (experiment, cost, metric, prices) =>
  numberButton(metric, costText(cost, metric, prices), () => explainCost(experiment, cost, metric, prices));

function costCell(experiment, cost, metric, prices) {
  const value = costValue(cost, metric, prices);
  return h(value === null ? "td.unknown" : "td", {"data-label": costLabel(metric, cost), "data-value": value},
    costButton(experiment, cost, metric, prices),
    value !== null && cost.source === "reported" && h("small", {}, "reported"));
}

function costFormula(cost, metric, prices) {
  const value = costValue(cost, metric, prices);
  const [cores, gpus] = pricedHours(cost);
  if (value === null) return null;
  if (metric === "cost_usd_est") {
    const gpuPart = gpus ? ` + ${precise(gpus)} GPU-hours × $${prices.gpu_hour}` : "";
    return `${precise(cores)} core-hours × $${prices.cpu_hour}${gpuPart} = $${precise(value)}`;
  }
  if (metric !== "core_hours_per_1000_queries" || !value) return null;
  const relatives = Math.max(cost.n_relatives, 1);
  const queries = (1000 * cost.core_hours) / relatives / value;
  const perRelative = cost.n_relatives ? ` / ${counted(relatives, "relative")}` : "";
  return `${precise(cost.core_hours)} core-hours${perRelative} / ${whole(queries)} queries × 1,000 = ${precise(value)}`;
}

// Results of format 1 have one note for all figures.
const costNote = (cost, metric) => (metric === "peak_rss_bytes" && "memory_note" in cost ? cost.memory_note : cost.note);

function explainCost(experiment, cost, metric, prices) {
  const isRun = experiment.baselines.includes(cost.tool);
  const isTraced = cost.source === "measured" && !isRun;
  const measured = isRun ? "Timed by the platform" : "Nextflow traces";
  const repriced = metric === "cost_usd_est" && isRepriced(experiment, prices) && "These are your prices; the command uses the study's.";
  explain({
    title: costLabel(metric, cost),
    value: costText(cost, metric, prices),
    subject: `${cost.tool} · ${cost.setting ?? "all settings"} · ${cost.stage}`,
    meaning: figuresOf(cost)[metric].meaning,
    formula: costFormula(cost, metric, prices),
    note: [repriced, costNote(cost, metric)].filter(Boolean).join(" "),
    facts: [
      ["Source", {measured, reported: "Reported in the study, not measured"}[cost.source] ?? "None"],
      ["Hardware", cost.hardware ?? "Not recorded"],
      ["Tasks", cost.n_tasks == null ? "unknown" : whole(cost.n_tasks)],
      ["Wall time", cost.wall_s == null ? "unknown" : `${precise(cost.wall_s)} s`],
    ],
    inputs: isTraced ? [experiment.traces] : [],
    experiment: experiment.name,
    options: {tool: cost.tool, setting: cost.setting, metric, stage: cost.stage},
  });
}

const stageTitle = ({stage}) => (stage === "build" ? "Database build" : "Search");

// The builds and searches of one tool. Each note names the rows that it is about.
function costTable(experiment, costs, prices) {
  const rows = [...costs.filter(({stage}) => stage === "build"), ...costs.filter(({stage}) => stage !== "build")];
  const metrics = Object.keys(figuresOf(costs[0])).filter((name) => name !== "gpu_hours" || costs.some((cost) => cost[name] !== null));
  const cell = (cost, metric) => (cost.stage === "build" && COSTS[metric].unit
    ? h("td", {})
    : costCell(experiment, cost, metric, prices));
  const row = (cost) => h("tr", {},
    h("th", {scope: "row"}, stageTitle(cost), " ", h("small", {}, breakable(cost.setting ?? "all settings"))),
    metrics.map((metric) => cell(cost, metric)),
    h("td", {"data-label": "Source"}, cost.source ?? "none", " ", h("small", {}, cost.hardware)));
  return h("div", {},
    h("div.scroll.tall", {}, h("table.scores.stacking.even", {},
      h("thead", {}, h("tr", {}, h("th", {}, "Stage"), metrics.map((metric) => costHeader(metric, costs[0])), h("th", {}, "Source"))),
      h("tbody", {}, rows.map(row)))),
    distinct(rows.map(stageTitle)).map((stage) => stageNotes(stage, rows.filter((cost) => stageTitle(cost) === stage))));
}

// The note may already hold the one about memory.
const costNotes = ({note, memory_note: memoryNote}) => [note, !note?.includes(memoryNote) && memoryNote].filter(Boolean);

function stageNotes(stage, costs) {
  return distinct(costs.flatMap(costNotes)).map((note) => {
    const settings = costs.filter((cost) => costNotes(cost).includes(note)).map(({setting}) => setting ?? "all settings");
    return h("p.caption", {}, h("b", {}, settings.length < costs.length ? `${stage} (${settings.join(", ")})` : stage), `: ${note}`);
  });
}

function costRecord(cost, prices) {
  const header = (metric) => {
    const {title, unit, csvUnit = unit} = figuresOf(cost)[metric];
    return csvUnit ? `${title} (${csvUnit})` : title;
  };
  return {
    Tool: cost.tool,
    Stage: stageTitle(cost),
    Setting: cost.setting,
    ...Object.fromEntries(Object.keys(figuresOf(cost)).map((metric) => [header(metric), costValue(cost, metric, prices)])),
    "Price (dollars per core-hour)": prices.cpu_hour,
    "Price (dollars per GPU-hour)": prices.gpu_hour,
    Source: cost.source,
    Hardware: cost.hardware,
    Notes: costNotes(cost).join(" "),
  };
}
