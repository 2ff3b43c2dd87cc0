// Fills the figures of paper/figures.py from the boards, as paper/figure_rows.py does for the export.
/* global PLOTS */
"use strict";

const PLOTTED_METRICS = ["fmax", "auprc", "median_iou", "family_fmax", "recall_reachable"];

// The scores of the chosen truth set and call set. A relative of null stands for the direct tools.
class Comparison {
  static async load(choice) {
    const names = [...choice.relatives.map(({name}) => name), null];
    const boards = await Promise.all(names.map((name) => loadBoard(choice.experiment, choice.truthSet.name, name)));
    return new Comparison(choice, new Map(names.map((name, position) => [name, boards[position]])));
  }

  constructor(choice, boards) {
    const {entries, lineups, curves} = PLOTS.experiments.find(({name}) => name === choice.experiment.name);
    const [, , places = []] = lineups.find(([set, calls]) => set === choice.truthSet.name && calls === choice.calls) ?? [];
    const age = ({mya}) => mya ?? Number.MAX_VALUE;
    Object.assign(this, {choice, boards, entries, curves});
    this.lineup = places.map((place) => entries[place]);
    this.relative = choice.relative?.name ?? null;
    this.relatives = choice.relative ? choice.relatives.toSorted((a, b) => age(a) - age(b)) : [{name: null, mya: null}];
  }

  view(relative, stratum) {
    return this.boards.get(relative)?.view(this.choice.calls, stratum);
  }

  result({tool, setting, is_direct: isDirect}, relative, stratum) {
    const view = this.view(isDirect ? null : relative, stratum);
    const search = view?.board.searches.findIndex((each) => each.tool === tool && each.setting === setting);
    return search >= 0 ? new Result(view, search, null) : null;
  }

  score(entry, relative, stratum, metric = this.choice.metric) {
    const result = this.result(entry, relative, stratum);
    const n = result?.value("n_true") ?? null;
    // A subset can depend on the relative, and a direct tool's is then another one.
    if (n === null || (this.view(relative, stratum)?.size ?? n) !== n) {
      const missing = this.result(entry, relative, "all=all")?.isScored ? "not scored" : "not run";
      return {value: null, low: null, high: null, n: null, missing};
    }
    const [value, low, high] = ["value", "ci_low", "ci_high"].map((field) => result.value(metric, field));
    return {value, low, high, n, missing: value === null ? "undefined" : null};
  }

  scored(entries, strata) {
    return entries.filter((entry) => strata.some((stratum) => this.score(entry, this.relative, stratum).n));
  }

  ceiling(relative, stratum) {
    const isShown = relative !== null && this.choice.metric === "fmax";
    return (isShown ? this.view(relative, stratum).ranked[0]?.value("fmax_ceiling") : null) ?? null;
  }

  async curve({tool, is_direct: isDirect}) {
    const {truthSet, calls, stratum} = this.choice;
    const [, , address] = this.curves.find(([own, name]) => own === tool && name === (isDirect ? null : this.relative));
    const pairs = unpack((await loadData(address))[`${truthSet.name}\n${calls} ${stratum}`], Uint16Array);
    return Array.from({length: pairs.length / 2}, (_, i) =>
      ({recall: pairs[2 * i] / PLOTS.curve_steps, precision: pairs[2 * i + 1] / PLOTS.curve_steps}));
  }

  filled(name, rows, words) {
    const scored = rows.filter(({n}) => n != null);
    const hasBars = rows.some(({low}) => low != null);
    const facts = {
      has_bars: hasBars,
      has_no_bars: !hasBars,
      has_small: scored.some(({n}) => n < SITE.min_annotations),
      has_ceiling: rows.some(({ceiling}) => ceiling != null),
      n: scored.length ? whole(scored[0].n) : "",
      metric: metricTitle(this.choice.metric),
      settings: this.lineup.length < this.entries.length ? PLOTS.chosen : "",
    };
    return {...PLOTS.figures[name], rows: scored.length ? rows : [], words: {...facts, ...words}};
  }

  get scoredAnywhere() {
    return this.lineup.filter((entry) => this.relatives.some(({name}) => this.score(entry, name, this.choice.stratum).n));
  }

  get wordsAcrossRelatives() {
    const direct = this.scoredAnywhere.filter((entry) => entry.is_direct && this.relative !== null).map(({tool}) => tool);
    const subject = choiceTitle(this.choice, {stratum: this.choice.stratum});
    return {subject, direct: direct.join(", "), unscored: this.unscored(this.scoredAnywhere)};
  }

  unscored(scored) {
    return this.lineup.filter((entry) => !scored.includes(entry)).map(({name}) => name).join(", ");
  }
}

function byRelative(comparison) {
  const {stratum} = comparison.choice;
  const rows = comparison.relatives.flatMap(({name, mya}) => comparison.scoredAnywhere.map((entry) => ({
    name: entry.name, panel: name ?? "", mya, ceiling: comparison.ceiling(name, stratum), ...comparison.score(entry, name, stratum),
  })));
  return comparison.filled("by_relative", rows, comparison.wordsAcrossRelatives);
}

function byAge(comparison) {
  const {relatives, scoredAnywhere, choice} = comparison;
  const rows = scoredAnywhere.filter((entry) => !entry.is_direct).flatMap((entry) =>
    relatives.map(({name, mya}) => ({name, panel: entry.name, mya, ...comparison.score(entry, name, choice.stratum)})));
  if (relatives.filter(({mya}) => mya !== null).length > 1) {
    return comparison.filled("by_divergence", rows, comparison.wordsAcrossRelatives);
  }
  return comparison.filled("by_divergence", [], {why_empty: "This needs two or more relatives with a divergence time."});
}

function byBin(comparison, axis) {
  const {choice, relative} = comparison;
  const strata = choice.strata.filter((stratum) => splitStratum(stratum)[0] === axis);
  const scored = comparison.scored(comparison.lineup, strata);
  const rows = strata.flatMap((stratum) => scored.map((entry) => ({
    name: entry.name, panel: binTitle(stratum), ceiling: comparison.ceiling(relative, stratum),
    ...comparison.score(entry, relative, stratum),
  })));
  const words = {subject: choiceTitle(choice, {relative: choice.relative}), unscored: comparison.unscored(scored)};
  return {...comparison.filled("by_bin", rows, {...words, ...PLOTS.axis_words[axis]}), name: `by_${axis}`};
}

async function precisionRecall(comparison) {
  const {choice, relative} = comparison;
  const [rows, drawn] = [[], []];
  for (const entry of comparison.lineup) {
    const [fmax, recall, precision] =
      ["fmax", "fmax_recall", "fmax_precision"].map((metric) => comparison.score(entry, relative, choice.stratum, metric));
    if (recall.value === null) continue;
    const peak = {recall: recall.value, precision: precision.value, fmax: fmax.value, n: fmax.n, is_marked: true};
    rows.push(...[...await comparison.curve(entry), peak].map((point) => ({panel: entry.name, ...point})));
    drawn.push(entry);
  }
  return comparison.filled("precision_recall", rows,
    {subject: choiceTitle(choice, choice), unscored: comparison.unscored(drawn), why_empty: "No tool has a call here."});
}

function besideCost(comparison) {
  const {choice, relative} = comparison;
  const scored = comparison.scored(comparison.entries, [choice.stratum]);
  const rows = scored.map((entry) => {
    const cost = searchCost(choice.experiment, entry.tool, entry.setting);
    return {
      name: entry.name, is_direct: entry.is_direct, is_shown: comparison.lineup.includes(entry),
      dollars: costValue(cost, "cost_usd_est", choice.prices), hardware: cost.hardware ?? null, source: cost.source ?? null,
      ...comparison.score(entry, relative, choice.stratum),
    };
  });
  return comparison.filled("and_cost", rows.some(({dollars}) => dollars !== null) ? rows : [], {
    subject: choiceTitle(choice, choice), unscored: comparison.unscored(scored), n_settings: whole(rows.length),
    cpu_hour: `${choice.prices.cpu_hour}`, gpu_hour: `${choice.prices.gpu_hour}`, why_empty: "No tool here has a known cost.",
  });
}

followFilters(async (view, choice) => {
  const comparison = await Comparison.load(choice);
  const axes = distinct(choice.strata.map((stratum) => splitStratum(stratum)[0])).filter((axis) => axis !== "all");
  await showFigures(view, [
    byRelative(comparison),
    byAge(comparison),
    await precisionRecall(comparison),
    besideCost(comparison),
    ...axes.map((axis) => byBin(comparison, axis)),
  ].toSorted((a, b) => !a.rows.length - !b.rows.length));
}, PLOTTED_METRICS);
