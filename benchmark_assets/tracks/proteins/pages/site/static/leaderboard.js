// The leaderboard: one table for the tools that search the relative, and one for direct tools.
"use strict";

const SHOWN_COSTS = ["core_hours_per_1000_queries", "peak_rss_bytes", "cost_usd_est"];
const RANKING_COLUMNS = [
  "rank", "n_settings", "gap_to_leader", "gap_ci_low", "gap_ci_high", "is_distinguishable", "cross_fitted_fmax",
];
// Laying out thousands of rows at once would stall the page.
const SETTINGS_AT_ONCE = 100;

const scoreButton = (result, metric) => numberButton(metric, result.text(metric), () => explainScore(result, metric));

function scoreCell(result, metric) {
  const isDefined = result.value(metric) !== null;
  const detail = isDefined ? result.interval(metric) ?? (result.note(metric) && "no interval") : result.note(metric);
  return h(isDefined ? `td.${metric}` : `td.${metric}.unknown`, {"data-label": metricTitle(metric)},
    scoreButton(result, metric), detail && h("small", {}, detail));
}

// A direct tool needs no relative, and so has no ceiling to speak of.
const hasCeiling = (result) => result.view.board.relative !== null && result.has("fmax_ceiling");

// Fmax as a dot on its interval, and the ceiling as a line, along an axis that all rows share.
function intervalCell(result, axisEnd) {
  const percent = (value) => `${(100 * value) / axisEnd}%`;
  const [low, high] = [result.value("fmax", "ci_low"), result.value("fmax", "ci_high")];
  return h("td.interval", {"aria-hidden": true}, h("div", {},
    low !== null && h("i", {style: `left:${percent(low)};width:${percent(high - low)}`}),
    hasCeiling(result) && h("u", {style: `left:${percent(result.value("fmax_ceiling"))}`}),
    h("b", {style: `left:${percent(result.fmax)}`})));
}

// The same setting's Fmax on another call set.
function otherCallsCell(result, calls) {
  const other = result.on(calls);
  const label = {"data-label": `${capitalized(calls)} Fmax`};
  if (!other.isScored) return h("td.unknown", {...label, title: other.reason}, "not\u00a0run");
  return h("td", label, numberButton(`fmax_${calls}`, other.text("fmax"), () => explainScore(other, "fmax")));
}

function cutoffCell(result) {
  if (!result.has("f_at_cutoff")) return h("td", {});
  const part = (letter, metric) => h("small", {}, `${letter} `, scoreButton(result, metric));
  return h("td", {"data-label": "F at its own cutoff"},
    scoreButton(result, "f_at_cutoff"), part("P", "precision_at_cutoff"), part("R", "recall_at_cutoff"),
    h("small", {}, `at ${precise(result.cutoff)}`));
}

function standingCell(result) {
  const {ranking, view} = result;
  const cell = (...children) => h("td.standing", {}, children);
  if (!ranking) return cell();
  if (view.ranked.length === 1) return cell(h("span.muted", {}, "Only tool scored"));
  if (!view.ranked[0].fmax) return cell(h("span.muted", {}, "No leader"));
  if (ranking.rank === 1) return cell(h("span.mark.leader", {}, view.leaders.length > 1 ? "★ Joint leader" : "★ Leader"));
  const mark = {
    true: h("span.mark.behind", {}, "▼ Behind"),
    false: h("span.mark.close", {}, "≈ Too close to call"),
    null: h("span.mark", {}, "? Not tested"),
  }[ranking.is_distinguishable];
  const gap = numberButton("gap_to_leader", fraction(ranking.gap_to_leader), () => explainGap(result));
  return cell(mark, h("small", {}, "gap ", gap));
}

function crossFitCell(result) {
  const value = result.ranking?.cross_fitted_fmax;
  if (!result.ranking) return h("td", {});
  return h(value === null ? "td.unknown" : "td", {"data-label": "Cross-fitted Fmax"}, [
    value === null ? "too few groups" : numberButton("cross_fitted_fmax", fraction(value), () => explainCrossFit(result)),
    h("small", {}, counted(result.ranking.n_settings, "setting")),
  ]);
}

const columnHeader = (selector, title, unit) => h(selector, {}, title, unit && [" ", h("small", {}, unit)]);

// The columns after the tool's name, each as its header and the function that makes a result's cell.
function boardColumns(view, {experiment, prices, axisEnd, hasCosts}) {
  const axis = h("th.interval", {"aria-hidden": true}, h("small", {}, h("span", {}, "0"), h("span", {}, `${axisEnd}`)));
  const found = (result) => h("td", {"data-label": "Found"},
    scoreButton(result, "n_correct"), h("small", {}, "of ", scoreButton(result, "n_true")));
  const memoryCell = ({cost}) => costCell(experiment, cost, "peak_rss_bytes", prices);
  const dollarsCell = ({cost}) => {
    const cell = costCell(experiment, cost, "cost_usd_est", prices);
    const hours = costButton(experiment, cost, "core_hours_per_1000_queries", prices);
    if (cost.cost_usd_est != null) cell.firstChild.after(h("small", {}, hours, " core-h"));
    return cell;
  };
  const hasCutoff = view.tools.flat().some((result) => result.has("f_at_cutoff"));
  return [
    [columnHeader("th.fmax", "Fmax", `${view.calls}, 95% interval`), (result) => scoreCell(result, "fmax")],
    [axis, (result) => intervalCell(result, axisEnd)],
    [columnHeader("th.standing", "Against the leader"), standingCell],
    ...otherCallSets(view).map((calls) =>
      [columnHeader("th", capitalized(calls), "Fmax"), (result) => otherCallsCell(result, calls)]),
    ...(hasCutoff ? [[columnHeader("th", "F", "at\u00a0its\u00a0own cutoff"), cutoffCell]] : []),
    [columnHeader("th", "Cross-fitted", "Fmax"), crossFitCell],
    [columnHeader("th.auprc", "AUPRC", view.stratum === "all=all" && "95% interval"), (result) => scoreCell(result, "auprc")],
    [columnHeader("th", "Median IoU"), (result) => scoreCell(result, "median_iou")],
    [columnHeader("th", "Found", "of n"), found],
    ...(hasCosts ? [[costHeader("peak_rss_bytes"), memoryCell], [costHeader("cost_usd_est"), dollarsCell]] : []),
  ];
}

const otherCallSets = ({board, calls}) => board.experiment.call_sets.filter((other) => other !== calls);

const outlierFlag = ({outlier}) =>
  h("a.flag", {href: "coverage.html"}, `⚠ May be incomplete: ${outlier}.`);

function proteomeNotices({experiment, truthSet, relative}) {
  const isUsed = (row) => row.truth_set === truthSet && [null, relative].includes(row.relative);
  return experiment.odd_proteomes.filter(isUsed).map((row) => h("p.notice", {},
    `⚠ The annotations of ${row.relative ?? "the query proteome"} may be incomplete: ${row.outlier}. `,
    h("a", {href: "coverage.html"}, "See the coverage")));
}

function resultRow(result, name, columns) {
  return h("tr", {"data-tool": result.tool, "data-setting": result.setting},
    h("td.rank", {}, result.ranking && String(result.ranking.rank)),
    h("th", {scope: "row", "data-rank": result.ranking?.rank}, name, result.outlier && outlierFlag(result)),
    result.isScored
      ? columns.map(([, cell]) => cell(result))
      : h("td.missing", {colspan: columns.length}, h("b", {}, "× not run"), " ", result.reason));
}

function toolRows(results, columns, {expand, expandAll}) {
  const [best, ...others] = results;
  const {tool} = best;
  const shown = expandAll.includes(tool) ? Infinity : expand.includes(tool) ? SETTINGS_AT_ONCE : 0;
  // Lists the tool under one name of the address, or under neither.
  const listUnder = (wanted) => () => ask(Object.fromEntries(["expand", "expand_all"].map((name) =>
    [name, [...asked().getAll(name).filter((other) => other !== tool), ...(name === wanted ? [tool] : [])]])), {isAmendment: true});
  const key = {"data-key": JSON.stringify([best.view.board.relative, tool])};
  const tried = best.ranking?.n_settings ?? 0;
  const missing = results.length - tried;
  const toggle = others.length > 0 && h("button.toggle",
    {...key, "aria-expanded": shown > 0, onclick: listUnder(shown ? null : "expand")},
    tried ? `best of ${whole(tried)}${missing ? `, ${whole(missing)} not run` : ""}` : counted(missing, "setting"));
  const name = [breakable(tool), best.version && [" ", h("span.version", {}, best.version)], h("small", {}, breakable(best.setting), " ", toggle)];
  const rest = others.length - shown;
  return h("tbody", {},
    resultRow(best, name, columns),
    others.slice(0, shown).map((result) => resultRow(result, breakable(result.setting), columns)),
    shown > 0 && rest > 0 && h("tr", {}, h("td.missing", {colspan: 2 + columns.length},
      h("button.action", {...key, onclick: listUnder("expand_all")}, `Show the other ${counted(rest, "setting")}`))));
}

function saveBoard(view, {experiment, prices}) {
  const {board, calls, stratum} = view;
  const [axis, bin] = splitStratum(stratum);
  const metrics = Object.keys(SITE.metrics).filter((metric) => metric in board.columns);
  const withIntervals = metrics.filter((metric) => ["fmax", "auprc"].includes(metric) || board.columns[metric].ci_low);
  const record = (result) => ({
    experiment: experiment.name, truth_set: board.truthSet, relative: board.relative, dedup_or_raw: calls,
    stratum_axis: axis, stratum_bin: bin, tool: result.tool, version: result.version, setting: result.setting,
    not_run: result.reason, outlier: result.outlier, own_cutoff: result.cutoff,
    ...Object.fromEntries([
      ...metrics.map((metric) => [metric, result.value(metric)]),
      ...withIntervals.flatMap((metric) =>
        ["ci_low", "ci_high"].map((end) => [`${metric}_${end}`, result.value(metric, end)])),
      ...otherCallSets(view).map((other) => [`fmax_${other}`, result.on(other).fmax]),
      ...RANKING_COLUMNS.map((name) => [name, result.ranking?.[name]]),
      ...SHOWN_COSTS.map((metric) => [metric, costValue(result.cost, metric, prices)]),
    ]),
    usd_per_core_hour: prices.cpu_hour,
    usd_per_gpu_hour: prices.gpu_hour,
    hardware: result.cost.hardware,
    notes: metrics.filter((name) => result.note(name)).map((name) => `${name}: ${result.note(name)}`).join("; "),
  });
  const name = [experiment.name, board.truthSet, board.relative ?? "direct", calls, axis, bin].join("-");
  saveRecords(name, view.tools.flat().map(record));
}

const toolNames = (results) => (results.length > 5
  ? counted(results.length, "tool")
  : new Intl.ListFormat("en-GB").format(results.map(({tool}) => tool)));

// The table's finding, in a sentence.
function verdict(view) {
  if (view.ranked.length < 2) return null;
  if (!view.ranked[0].fmax) return "No tool has a correct call here.";
  const first = view.leaders;
  const others = view.ranked.slice(first.length);
  const isTie = first.length > 1;
  const lead = [h("b", {}, toolNames(first)), ` ${isTie ? "share" : "has"} the highest Fmax`];
  if (!others.length) return [lead, "."];
  if (others[0].ranking.is_distinguishable === null) {
    return [lead, `, but the lead cannot be tested (${others[0].ranking.note}).`];
  }
  const close = others.filter(({ranking}) => !ranking.is_distinguishable);
  if (!close.length) return [lead, ", and the lead over every other tool is larger than chance would explain."];
  return [lead, `, but these data cannot tell ${isTie ? "them" : "it"} from ${toolNames(close)}.`];
}

// A sentence for each other call set on which this table's leader was scored, and does not lead.
function otherLeaders(view) {
  const isLeader = (result) => view.leaders.some(({tool}) => tool === result.tool);
  const others = otherCallSets(view).map((calls) => view.board.view(calls, view.stratum));
  return others.filter(({ranked, leaders}) => ranked.some(isLeader) && !leaders.some(isLeader)).map(({calls, leaders}) => [
    `On ${calls} calls, `, h("b", {}, toolNames(leaders)), leaders.length === 1 && ` (${leaders[0].setting})`,
    ` would lead, with ${leaders[0].text("fmax")}. `,
  ]);
}

function ceilingLine({ranked: [leader], board: {relative}}) {
  if (!leader || !hasCeiling(leader)) return null;
  return h("p.caption.ceiling", {}, "The ceiling is ", scoreButton(leader, "fmax_ceiling"),
    `: the Fmax of finding every annotation that a hit in ${relative} could supply, and nothing else.`);
}

function boardCard(view, table) {
  const {relative} = view.board;
  const [finding, rivals, columns] = [verdict(view), otherLeaders(view), boardColumns(view, table)];
  const size = view.size === null ? "" : ` (n=${whole(view.size)})`;
  return h(relative === null ? "section.card.direct" : "section.card", {"data-relative": relative},
    h("div.heading", {},
      h("h2", {}, relative === null ? "Direct tools" : ["Searches against ", breakable(relative)]),
      h("button.action", {onclick: () => saveBoard(view, table)}, "Download CSV")),
    h("p.caption", {}, `${choiceTitle(table, {stratum: view.stratum})}${size}`,
      relative === null && ". These name families themselves and use no relative, so they are ranked among themselves."),
    view.isSmall && h("p.notice", {},
      `Only ${counted(view.size, "annotation")}, fewer than ${SITE.min_annotations}: too few to rank tools by.`),
    proteomeNotices(view.board),
    finding && h("p.verdict", {}, finding),
    rivals.length > 0 && h("p.rivals", {}, rivals),
    ceilingLine(view),
    relative !== null && view.calls !== "projected" && h("p.caption", {},
      `${capitalized(view.calls)} calls take their hit's whole stretch, so these scores depend much on how long a tool's hits are.`),
    h("div.scroll", {}, h(`table.scores.stacking.board${view.isSmall ? ".small" : ""}`, {},
      h("thead", {}, h("tr", {},
        h("th.rank", {}, "#"), columnHeader("th.name", "Tool", "best setting"), columns.map(([header]) => header))),
      view.tools.map((results) => toolRows(results, columns, table)))));
}

followFilters((container, choice, choose) => {
  const {experiment, views, prices} = choice;
  const ends = views.flatMap((view) => view.tools.flat())
    .flatMap((result) => [result.fmax, result.value("fmax", "ci_high"), hasCeiling(result) ? result.value("fmax_ceiling") : 0]);
  const table = {
    ...choice,
    hasCosts: experiment.costs.some((cost) => cost.source),
    axisEnd: Math.ceil(10 * ends.reduce((a, b) => Math.max(a, b), 0.1)) / 10,
    expand: choose.several("expand", "Tool to expand", experiment.tools),
    expandAll: choose.several("expand_all", "Tool to expand", experiment.tools),
  };
  container.replaceChildren(priceNotice(experiment, prices) ?? "", ...views.map((view) => boardCard(view, table)));
  if (!table.hasCosts) container.append(h("p.caption", {}, "This study records no compute costs."));
});
