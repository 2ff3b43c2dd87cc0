// What a click on a score of the leaderboard says.
"use strict";

function explainOptions({tool, view: {board, calls, stratum}}, metric) {
  return {tool, metric, relative: board.relative, "truth-set": board.truthSet, calls, stratum};
}

// The metric's formula with this result's numbers in it. There is none for a 0, which may be 0 / 0.
function filledFormula(result, metric) {
  const {formula} = SITE.metrics[metric];
  if (!formula || !result.value(metric)) return null;
  return `${formula.replace(/\{(\w+)\}/g, (_, name) => precise(result.value(name)))} = ${precise(result.value(metric))}`;
}

function explainScore(result, metric, overrides) {
  const {board, calls, stratum} = result.view;
  const interval = result.interval(metric);
  explain({
    title: metricTitle(metric),
    value: result.text(metric) + (interval ? ` (95% interval ${interval})` : ""),
    subject: [
      [result.tool, result.version].join(" ").trim(), result.setting, board.truthSet,
      board.relative ?? "no relative", `${calls} calls`, stratumTitle(stratum),
    ].join(" · "),
    meaning: SITE.metrics[metric].meaning,
    formula: filledFormula(result, metric),
    note: result.note(metric),
    facts: Object.keys(SITE.metrics).filter((name) => result.has(name)).map((name) => [metricTitle(name), result.text(name)]),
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
