// The Homology page: the ranking by pairs, its curves, and the chance pairs.
"use strict";

const HOMOLOGY = JSON.parse(document.getElementById("homology").textContent);
const RANKED_BY = "sensitivity_to_first_fp";
// The heading and the small print of each metric's column.
const PAIR_COLUMNS = {
  [RANKED_BY]: ["Sensitivity", "to the first false positive"],
  sensitivity_to_first_fp_foldseek: ["Foldseek's scale", "as in published tables"],
  "sensitivity_at_0.1_epq": ["At 0.1", "errors per query"],
  sensitivity_at_1_epq: ["At 1", "error per query"],
  sensitivity_at_10_epq: ["At 10", "errors per query"],
};
const SEARCH_COST = "core_hours_per_1000_queries";

// SCOP's fold level is often under 0.001.
const fourPlaces = (value) => value.toFixed(4).replace("-", "−");
const between = (low, high) => [low, high].map(fourPlaces).join(low < 0 ? " to " : "–");
const findSearch = (rows, tool, setting) => rows.find((row) => row.tool === tool && row.setting === setting);

function chooseTruth(choose, {truths}) {
  const kinds = distinct(truths.map(({relative}) => (relative === null ? "scop" : "proteins")));
  const options = kinds.map((value) => ({value, text: {scop: "SCOP domains", proteins: "Queries and relatives"}[value]}));
  if (choose.menu("pairs", "Pairs of", options, {isShown: kinds.length > 1}) === "scop") return truths[0];
  const own = truths.filter(({relative}) => relative !== null);
  const truthSet = choose.menu("truth_set", "Truth set", distinct(own.map((truth) => truth.truth_set)));
  const relative = choose.menu("relative", "Relative", distinct(own.map((truth) => truth.relative)));
  return own.find((truth) => truth.truth_set === truthSet && truth.relative === relative);
}

function chooseBoard(choose, boards) {
  if (boards[0].relative !== null) return boards[0];
  const level = choose.menu("level", "Level", distinct(boards.map((board) => board.level)), {initial: "superfamily"});
  const bin = choose.menu("scop_class", "Class of the query", distinct(boards.map((board) => board.stratum_bin)));
  return boards.find((board) => board.level === level && board.stratum_bin === bin);
}

// One board of one experiment, as tables whose numbers explain themselves.
class PairTables {
  constructor(experiment, board, inputs, prices) {
    Object.assign(this, {experiment, board, inputs, prices});
    this.counts = board.searches[0].scores;
    this.metrics = Object.keys(PAIR_COLUMNS).filter((metric) => metric in this.counts);
    this.hasCosts = board.relative === null && experiment.costs.length > 0;
    this.where = board.relative === null
      ? `SCOP domains · ${board.level}${board.stratum_axis === "all" ? "" : ` · class ${board.stratum_bin}`}`
      : `${board.truth_set} · against ${board.relative}`;
  }

  ranking() {
    const {board} = this;
    const width = this.metrics.length + 1 + this.hasCosts;
    const missing = ([tool, reason]) => h("tr", {}, h("td", {}), h("th", {scope: "row"}, breakable(tool)),
      h("td.missing", {colspan: width}, h("b", {}, "× not run"), " ", reason));
    const [nAsked, nPossible] = ["n_queries", "n_possible"].map((metric) => whole(this.counts[metric].value));
    return h("section.card", {},
      h("div.heading", {}, h("h2", {}, this.where),
        h("button.action", {onclick: () => this.save()}, "Download CSV")),
      h("p.caption", {}, `${board.definition} Asked queries:\u00a0${nAsked}. Possible pairs:\u00a0${nPossible}.`),
      h("div.scroll", {}, h("table.scores.stacking", {},
        h("thead", {}, h("tr", {}, h("th.rank", {}, "#"), h("th.name", {}, "Tool"), this.headers(),
          h("th", {}, "Gap ", h("small", {}, "to the leader")), this.hasCosts && costHeader(SEARCH_COST))),
        h("tbody", {}, board.shown.map(([tool, setting]) => this.toolRow(tool, setting)), board.not_run.map(missing)))),
      h("p.caption", {}, "Each tool is at its best setting, with 95% intervals. A rank with = cannot be told from the " +
        "leader's. A value with ≥ is a lower bound: the tool's hits end before that many errors."),
      board.searches.length > board.shown.length && this.allSettings());
  }

  headers() {
    return this.metrics.map((metric) => h("th", {}, PAIR_COLUMNS[metric][0], " ", h("small", {}, PAIR_COLUMNS[metric][1])));
  }

  toolRow(tool, setting) {
    const standing = this.board.standings.find((row) => row.tool === tool);
    const isTied = standing?.rank > 1 && standing.is_distinguishable === false;
    const tried = standing?.n_settings > 1 ? `, best of ${standing.n_settings}` : "";
    return h("tr", {},
      h("td.rank", {"data-label": "Rank"}, standing ? `${standing.rank}${isTied ? "=" : ""}` : "–"),
      h("th", {scope: "row"}, breakable(tool), " ", h("small", {}, breakable(setting), tried)),
      this.cells(findSearch(this.board.searches, tool, setting)),
      this.gapCell(standing),
      this.hasCosts && costCell(this.experiment, searchCost(this.experiment, tool, setting), SEARCH_COST, this.prices));
  }

  allSettings() {
    const row = (search) => h("tr", {},
      h("th", {scope: "row"}, breakable(search.tool), " ", h("small", {}, breakable(search.setting))), this.cells(search));
    return h("details", {}, h("summary", {}, `All ${this.board.searches.length} settings`),
      h("div.scroll.tall", {}, h("table.scores.stacking", {},
        h("thead", {}, h("tr", {}, h("th", {}, "Tool"), this.headers())), h("tbody", {}, this.board.searches.map(row)))));
  }

  cells({tool, setting, scores}) {
    return this.metrics.map((metric) => {
      const {value, ci_low: low, ci_high: high, note} = scores[metric];
      const text = value === null ? "undefined" : `${note && metric.endsWith("_epq") ? "≥ " : ""}${fourPlaces(value)}`;
      const interval = low === null ? null : between(low, high);
      const open = () => this.explain({...HOMOLOGY.metrics[metric], value: text, note, interval, tool, setting, metric});
      return h(value === null ? "td.unknown" : "td", {"data-label": PAIR_COLUMNS[metric].join(" ")},
        numberButton(metric, text, open), interval && h("small", {}, interval));
    });
  }

  gapCell(standing) {
    if (!standing || standing === this.board.standings[0]) return h("td", {});
    const interval = standing.note ? null : between(standing.gap_ci_low, standing.gap_ci_high);
    const value = fourPlaces(standing.gap_to_leader);
    const open = () => this.explain({
      title: "Gap to the leader", value, interval, note: standing.note, tool: standing.tool, metric: "gap_to_leader",
      meaning: "The leader's sensitivity less this tool's. The interval is from paired resamples, and holds for every " +
        "pair of tools at once. It does not allow for the choice of setting.",
    });
    return h("td", {"data-label": "Gap to the leader"}, numberButton("gap_to_leader", value, open), interval && h("small", {}, interval));
  }

  explain({title, meaning, value, note, interval, tool, setting, metric}) {
    const {relative, truth_set: truthSet, level, stratum_axis: axis, stratum_bin: bin} = this.board;
    const counts = ["n_queries", "n_possible"].map((name) => [HOMOLOGY.metrics[name].title, whole(this.counts[name].value)]);
    explain({
      title, value, meaning, note,
      subject: [tool, setting, this.where].filter(Boolean).join(" · "),
      facts: [...(interval ? [["95% interval", interval]] : []), ...counts],
      inputs: [findSearch(this.inputs.searches, tool, setting), this.inputs.truth].filter(Boolean),
      experiment: this.experiment.name,
      options: {tool, setting, relative, "truth-set": truthSet, level, stratum: axis === "all" ? null : `${axis}=${bin}`, metric},
    });
  }

  save() {
    const {relative, truth_set: truthSet, level, stratum_bin: bin, searches, standings, not_run: notRun} = this.board;
    const labels = {experiment: this.experiment.name, relative, truth_set: truthSet, level, stratum_bin: bin};
    const record = ({tool, setting, scores}) => {
      const standing = standings.find((row) => row.tool === tool && row.best_setting === setting);
      const named = Object.entries(scores);
      return {
        ...labels, tool, setting, rank: standing?.rank,
        ...Object.fromEntries(named.map(([metric, {value}]) => [metric, value])),
        ci_low: scores[RANKED_BY].ci_low, ci_high: scores[RANKED_BY].ci_high,
        ...Object.fromEntries(["gap_to_leader", "gap_ci_low", "gap_ci_high", "is_distinguishable", "cross_fitted_sensitivity"]
          .map((name) => [name, standing?.[name]])),
        notes: named.filter(([, {note}]) => note).map(([metric, {note}]) => `${metric}: ${note}`).join("; "),
      };
    };
    saveRecords(`${this.experiment.name}-homology`,
      [...searches.map(record), ...notRun.map(([tool, reason]) => ({...labels, tool, notes: `not run: ${reason}`}))]);
  }
}

function chanceCell(experiment, row, label) {
  if (!row) return h("td.unknown", {"data-label": label}, "no E-values");
  const {tool, setting, relative, truth_set: truthSet, cutoff, pairs_per_query: rate, note} = row;
  const value = rate === null ? "undefined" : `${note && rate ? "≥ " : ""}${significant(rate)}`;
  const open = () => explain({
    title: "Chance pairs per query", value, note, experiment: experiment.name, inputs: [],
    subject: [tool, setting, relative ?? "SCOP domains"].join(" · "),
    meaning: `The ${relative ? "decoy's pairs" : "pairs of different folds"} that pass the cutoff, over all the queries.`,
    facts: [[truthSet ? "Cutoff of Fmax on the real relative" : "E-value", cutoff === null ? "none" : precise(cutoff)]],
    options: {tool, setting, relative, "truth-set": truthSet, stratum: truthSet ? null : `evalue=${cutoff}`, metric: "pairs_per_query"},
  });
  return h(rate === null ? "td.unknown" : "td", {"data-label": label}, numberButton("pairs_per_query", value, open));
}

function chanceTable(experiment, rows, {relative}) {
  const labelOf = (row) => (row.truth_set ? "At Fmax's cutoff" : `E ≤ ${row.cutoff}`);
  const labels = distinct(rows.map(labelOf));
  const searches = Map.groupBy(rows, (row) => JSON.stringify([row.tool, row.setting, row.relative]));
  const line = (own) => h("tr", {},
    h("th", {scope: "row"}, breakable(own[0].tool), " ", h("small", {}, breakable([own[0].setting, own[0].relative].filter(Boolean).join(" · ")))),
    labels.map((label) => chanceCell(experiment, own.find((row) => labelOf(row) === label), label)));
  return h("section.card", {},
    h("div.heading", {}, h("h2", {}, "Chance pairs per query"),
      h("button.action", {onclick: () => saveRecords(`${experiment.name}-chance-pairs`, rows)}, "Download CSV")),
    h("p.caption", {}, relative
      ? `Pairs with a decoy of ${relative}. Fmax's cutoff is that of the tool's projected calls on ${relative} itself.`
      : "Pairs of different folds, over all the domains. A few folds are truly related, so a small excess is expected."),
    h("div.scroll.tall", {}, h("table.scores.stacking", {},
      h("thead", {}, h("tr", {}, h("th", {}, "Tool"), labels.map((label) => h("th", {}, label)))),
      h("tbody", {}, [...searches.values()].map(line)))));
}

const homologyFigures = h("div");

followAddress(async (choose, view) => {
  const experiment = choose.experiment(HOMOLOGY.experiments);
  if (!experiment.truths.length) {
    view.replaceChildren(h("p.notice", {}, "No search has scores. The Coverage page says why."));
    return;
  }
  const truth = chooseTruth(choose, experiment);
  const [{boards, chance, inputs}, overviews] = await Promise.all([truth.address, truth.overviews].map(loadData));
  const board = chooseBoard(choose, boards);
  const figures = [overviews[board.stratum_bin], ...board.figures];
  await showFigures(homologyFigures, figures.map((figure) => ({...HOMOLOGY.figures[figure.name], ...figure})));
  view.replaceChildren(new PairTables(experiment, board, inputs, experiment.prices).ranking(), homologyFigures);
  if (chance.length) view.append(chanceTable(experiment, chance, board));
});
