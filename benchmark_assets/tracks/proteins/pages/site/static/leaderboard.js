// The leaderboard: one table for the tools that search the relative, and one for direct tools.
"use strict";

const SHOWN_COSTS = ["core_hours_per_1000_queries", "peak_rss_bytes", "cost_usd_est"];
const RANKING_COLUMNS = [
  "rank", "n_settings", "gap_to_leader", "gap_ci_low", "gap_ci_high", "is_distinguishable", "cross_fitted_fmax",
];
// Laying out thousands of rows at once would stall the page.
const SETTINGS_AT_ONCE = 100;

// How many settings are listed for each tool that has been expanded.
const expanded = new Map();

function explainOptions({tool, view: {board, calls, stratum}}, metric) {
  return {tool, metric, relative: board.relative, "truth-set": board.truthSet, calls, stratum};
}

function explainScore(result, metric, overrides) {
  const {board, calls, stratum} = result.view;
  const [precision, recall] = [result.value("fmax_precision"), result.value("fmax_recall")];
  const interval = result.interval(metric);
  const formulas = {
    fmax: result.fmax > 0 && `At a score cutoff of ${result.text("fmax_cutoff")}: 2 × ${precise(precision)} × ` +
      `${precise(recall)} / (${precise(precision)} + ${precise(recall)}) = ${precise(result.fmax)}`,
    auprc: `From ${counted(result.value("n_calls"), "call")} and ` +
      `${counted(result.value("n_reachable"), "reachable annotation")}`,
    median_iou: `From ${counted(result.value("n_correct"), "correct call")}`,
  };
  explain({
    title: metricTitle(metric),
    value: result.text(metric) + (interval ? ` (95% interval ${interval})` : ""),
    subject: [
      [result.tool, result.version].join(" ").trim(), result.setting, board.truthSet,
      board.relative ?? "no relative", calls, stratumTitle(stratum),
    ].join(" · "),
    meaning: METRICS[metric].meaning,
    formula: formulas[metric],
    note: result.note(metric),
    facts: Object.keys(METRICS).map((name) => [metricTitle(name), result.text(name)]),
    inputs: [result.inputs, board.inputs],
    experiment: board.experiment.name,
    options: {...explainOptions(result, metric), setting: result.setting},
    ...overrides,
  });
}

function explainGap(result) {
  const {gap_to_leader: gap, gap_ci_low: low, gap_ci_high: high, note} = result.ranking;
  const [leader] = result.view.ranked;
  explainScore(result, "fmax", {
    title: "Gap to the leader",
    value: fraction(gap) + (low === null ? "" : ` (95% interval ${range(low, high)})`),
    meaning: "The leader's Fmax less this tool's. The interval comes from scoring both on the same resampled protein " +
      "groups, and holds for all tools at once. When it includes 0, the data cannot tell the two apart.",
    formula: `${precise(leader.fmax)} (${leader.tool}) − ${precise(result.fmax)} = ${precise(gap)}`,
    note,
    inputs: [result.inputs, leader.inputs, result.view.board.inputs],
    options: explainOptions(result, "gap_to_leader"),
  });
}

function explainCrossFit(result) {
  explainScore(result, "fmax", {
    title: "Cross-fitted Fmax",
    value: fraction(result.ranking.cross_fitted_fmax),
    meaning: "The protein groups are split in two. The setting that is best on one half is scored on the other, and " +
      "the two ways are averaged. Each half has its own best cutoff, so with few settings this can be a little " +
      "above Fmax. The files listed are those of the best setting on all proteins.",
    formula: `Best of ${counted(result.ranking.n_settings, "setting")} on all proteins: ${precise(result.fmax)}`,
    note: null,
    options: explainOptions(result, "cross_fitted_fmax"),
  });
}

const scoreButton = (result, metric) => numberButton(metric, result.text(metric), () => explainScore(result, metric));

function scoreCell(result, metric) {
  const isDefined = result.value(metric) !== null;
  const detail = isDefined ? result.interval(metric) ?? (result.note(metric) && "no interval") : result.note(metric);
  return h(isDefined ? `td.${metric}` : `td.${metric}.unknown`, {"data-label": metricTitle(metric)},
    scoreButton(result, metric), detail && h("small", {}, detail));
}

// Fmax as a dot on its interval, along an axis that all rows share.
function intervalCell(result, axisEnd) {
  const percent = (value) => `${(100 * value) / axisEnd}%`;
  const [low, high] = [result.value("fmax", "ci_low"), result.value("fmax", "ci_high")];
  return h("td.interval", {"aria-hidden": true}, h("div", {},
    low !== null && h("i", {style: `left:${percent(low)};width:${percent(high - low)}`}),
    h("b", {style: `left:${percent(result.fmax)}`})));
}

const leaders = ({ranked}) => ranked.filter(({ranking}) => ranking.rank === 1);

function standingCell(result) {
  const {ranking, view} = result;
  const cell = (...children) => h("td.standing", {}, children);
  if (!ranking) return cell();
  if (view.ranked.length === 1) return cell(h("span.muted", {}, "Only tool scored"));
  if (!view.ranked[0].fmax) return cell(h("span.muted", {}, "No leader"));
  if (ranking.rank === 1) return cell(h("span.mark.leader", {}, leaders(view).length > 1 ? "★ Joint leader" : "★ Leader"));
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

function resultRow(result, name, {experiment, prices, axisEnd, costs}) {
  const cells = result.isScored
    ? [
      scoreCell(result, "fmax"),
      intervalCell(result, axisEnd),
      standingCell(result),
      crossFitCell(result),
      scoreCell(result, "auprc"),
      scoreCell(result, "median_iou"),
      h("td", {"data-label": "Found"},
        scoreButton(result, "n_correct"), h("small", {}, "of ", scoreButton(result, "n_true"))),
      costs.map((metric) => costCell(experiment, result.cost, metric, prices)),
    ]
    : h("td.missing", {colspan: 7 + costs.length}, h("b", {}, "× not run"), " ", result.reason);
  return h("tr", {"data-tool": result.tool, "data-setting": result.setting},
    h("td.rank", {}, result.ranking && String(result.ranking.rank)),
    h("th", {scope: "row", "data-rank": result.ranking?.rank}, name),
    cells);
}

function toolRows(results, table) {
  const [best, ...others] = results;
  const shown = expanded.get(best.tool) ?? 0;
  const show = (count) => () => {
    expanded.set(best.tool, count);
    const redrawn = toolRows(results, table);
    body.replaceWith(redrawn);
    redrawn.querySelector(".toggle").focus({preventScroll: true});
  };
  const tried = best.ranking?.n_settings ?? 0;
  const missing = results.length - tried;
  const toggle = others.length > 0 && h("button.toggle",
    {"aria-expanded": shown > 0, onclick: show(shown ? 0 : SETTINGS_AT_ONCE)},
    tried ? `best of ${whole(tried)}${missing ? `, ${whole(missing)} not run` : ""}` : counted(missing, "setting"));
  const name = [best.tool, " ", h("span.version", {}, best.version), h("small", {}, best.setting, " ", toggle)];
  const rest = others.length - shown;
  const body = h("tbody", {},
    resultRow(best, name, table),
    others.slice(0, shown).map((result) => resultRow(result, result.setting, table)),
    shown > 0 && rest > 0 && h("tr", {}, h("td.missing", {colspan: 9 + table.costs.length},
      h("button.action", {onclick: show(Infinity)}, `Show the other ${counted(rest, "setting")}`))));
  return body;
}

function saveBoard(view, {experiment, prices}) {
  const {board, calls, stratum} = view;
  const [axis, bin] = splitStratum(stratum);
  const withIntervals = ["fmax", "auprc"];
  const metrics = Object.keys(board.columns);
  const record = (result) => ({
    experiment: experiment.name, truth_set: board.truthSet, relative: board.relative, dedup_or_raw: calls,
    stratum_axis: axis, stratum_bin: bin, tool: result.tool, version: result.version, setting: result.setting,
    not_run: result.reason,
    ...Object.fromEntries([
      ...metrics.map((metric) => [metric, result.value(metric)]),
      ...withIntervals.flatMap((metric) =>
        ["ci_low", "ci_high"].map((end) => [`${metric}_${end}`, result.value(metric, end)])),
      ...RANKING_COLUMNS.map((name) => [name, result.ranking?.[name]]),
      ...SHOWN_COSTS.map((metric) => [metric, costValue(result.cost, metric, prices)]),
    ]),
    hardware: result.cost.hardware,
    notes: metrics.filter((name) => result.note(name)).map((name) => `${name}: ${result.note(name)}`).join("; "),
  });
  const name = [experiment.name, board.truthSet, board.relative ?? "direct", calls, axis, bin].join("-");
  saveRecords(name, view.tools.flat().map(record));
}

// The table's finding, in a sentence.
function verdict(view) {
  if (view.ranked.length < 2) return null;
  if (!view.ranked[0].fmax) return "No tool has a correct call here.";
  const names = (results) => (results.length > 5
    ? counted(results.length, "tool")
    : new Intl.ListFormat("en-GB").format(results.map(({tool}) => tool)));
  const first = leaders(view);
  const others = view.ranked.slice(first.length);
  const isTie = first.length > 1;
  const lead = [h("b", {}, names(first)), ` ${isTie ? "share" : "has"} the highest Fmax`];
  if (!others.length) return [lead, "."];
  if (others[0].ranking.is_distinguishable === null) {
    return [lead, `, but the lead cannot be tested (${others[0].ranking.note}).`];
  }
  const close = others.filter(({ranking}) => !ranking.is_distinguishable);
  if (!close.length) return [lead, ", and the lead over every other tool is larger than chance would explain."];
  return [lead, `, but these data cannot tell ${isTie ? "them" : "it"} from ${names(close)}.`];
}

function boardCard(view, table) {
  const {relative} = view.board;
  const finding = verdict(view);
  const size = view.size === null ? "" : ` (n=${whole(view.size)})`;
  const header = (title, unit) => h("th", {}, title, unit && h("small", {}, unit));
  return h(relative === null ? "section.card.direct" : "section.card", {"data-relative": relative},
    h("div.heading", {},
      h("h2", {}, relative === null ? "Direct tools" : `Searches against ${relative}`),
      h("button.action", {onclick: () => saveBoard(view, table)}, "Download CSV")),
    h("p.caption", {}, relative === null
      ? "These name families themselves and use no relative, so they are ranked among themselves."
      : `${choiceTitle(table, {stratum: view.stratum})}${size}`),
    view.isSmall && h("p.notice", {},
      `Only ${counted(view.size, "annotation")}, fewer than ${SITE.min_annotations}: too few to rank tools by.`),
    finding && h("p.verdict", {}, finding),
    h("div.scroll", {}, h(`table.scores.stacking.board${view.isSmall ? ".small" : ""}`, {},
      h("thead", {}, h("tr", {},
        h("th.rank", {}, "#"),
        h("th.name", {}, "Tool", h("small", {}, "best setting")),
        h("th.fmax", {}, "Fmax", h("small", {}, "95% interval")),
        h("th.interval", {"aria-hidden": true}, h("small", {}, h("span", {}, "0"), h("span", {}, `${table.axisEnd}`))),
        h("th.standing", {}, "Against the leader"),
        header("Cross-fitted", "Fmax"),
        h("th.auprc", {}, "AUPRC", view.stratum === "all=all" && h("small", {}, "95% interval")),
        header("Median IoU"),
        header("Found", "of n"),
        table.costs.map(costHeader))),
      view.tools.map((results) => toolRows(results, table)))));
}

followFilters((container, choice) => {
  const results = choice.views.flatMap((view) => view.tools.flat());
  const highest = Math.max(0.1, ...results.map((result) => Math.max(result.fmax, result.value("fmax", "ci_high"))));
  const costs = choice.experiment.costs.some((cost) => cost.source) ? SHOWN_COSTS : [];
  const table = {...choice, costs, axisEnd: Math.ceil(highest * 10) / 10};
  container.replaceChildren(...choice.views.map((view) => boardCard(view, table)));
  if (!costs.length) container.append(h("p.caption", {}, "This study records no compute costs."));
});
