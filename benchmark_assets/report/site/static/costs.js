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
  peak_rss_bytes: {title: "Peak memory", format: memory, meaning: "The largest resident memory of any one task."},
  core_hours_per_1000_queries: {
    title: "Core-hours",
    unit: "per 1,000 queries",
    meaning: "Reserved cores times wall time, divided by the relatives and the queries searched, times 1,000.",
  },
  cost_usd_est: {
    title: "Cost",
    unit: "per 1,000 queries",
    format: (dollars) => `$${significant(dollars)}`,
    meaning: "Core-hours and GPU-hours for 1,000 queries against one relative, times their prices. Memory is not priced.",
  },
};

const PRICES = {cpu_hour: "$ per core-hour", gpu_hour: "$ per GPU-hour"};

// The reader's prices. There are fields for them only where something has a price.
function choosePrices(choose, {costs, prices}) {
  if (costs.every((cost) => cost.cost_usd_est === null)) return prices;
  return Object.fromEntries(Object.entries(PRICES).map(([name, title]) => [name, choose.amount(name, title, prices[name])]));
}

function searchCost(experiment, tool, setting) {
  const key = (...names) => JSON.stringify(names);
  experiment.costOf ??= new Map(experiment.costs.map((cost) => [key(cost.stage, cost.tool, cost.setting), cost]));
  return experiment.costOf.get(key("search", tool, setting)) ?? {tool, setting, stage: "search"};
}

function costValue(cost, metric, prices) {
  if (metric !== "cost_usd_est" || cost[metric] == null) return cost[metric] ?? null;
  return cost.core_hours_per_1000_queries * prices.cpu_hour + (cost.gpu_hours_per_1000_queries ?? 0) * prices.gpu_hour;
}

function costText(cost, metric, prices) {
  const value = costValue(cost, metric, prices);
  return value === null ? "unknown" : (COSTS[metric].format ?? significant)(value);
}

const costHeader = (metric) => h("th", {}, COSTS[metric].title, " ", h("small", {}, COSTS[metric].unit));
const costLabel = (metric) => [COSTS[metric].title, COSTS[metric].unit].join(" ").trim();

function costCell(experiment, cost, metric, prices) {
  const value = costValue(cost, metric, prices);
  const onclick = () => explainCost(experiment, cost, metric, prices);
  return h(value === null ? "td.unknown" : "td", {"data-label": costLabel(metric), "data-value": value},
    numberButton(metric, costText(cost, metric, prices), onclick),
    value !== null && cost.source === "reported" && h("small", {}, "reported"));
}

function costFormula(cost, metric, prices) {
  const value = costValue(cost, metric, prices);
  const {core_hours_per_1000_queries: cores, gpu_hours_per_1000_queries: gpus} = cost;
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

function explainCost(experiment, cost, metric, prices) {
  const isRun = experiment.baselines.includes(cost.tool);
  const isTraced = cost.source === "measured" && !isRun;
  const measured = isRun ? "Timed by the platform" : "Nextflow traces";
  const isRepriced = metric === "cost_usd_est" && JSON.stringify(prices) !== JSON.stringify(experiment.prices);
  explain({
    title: costLabel(metric),
    value: costText(cost, metric, prices),
    subject: `${cost.tool} · ${cost.setting ?? "all settings"} · ${cost.stage}`,
    meaning: COSTS[metric].meaning,
    formula: costFormula(cost, metric, prices),
    note: [isRepriced && "These are your prices; the command uses the study's.", cost.note].filter(Boolean).join(" "),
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
