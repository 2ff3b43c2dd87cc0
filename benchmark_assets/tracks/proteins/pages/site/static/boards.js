// The scores of one truth set and relative, as boards.py packs them.
"use strict";

const metricTitle = (metric) => SITE.metrics[metric].title;
const formatted = (metric, value) => ({fraction, count: whole, score: precise})[SITE.metrics[metric].kind](value);

const unpack = (base64, Type) => new Type(bytesOf(base64).buffer);

// Null when the study has no tool of that kind. A relative of null stands for the direct tools.
async function loadBoard(experiment, truthSet, relative) {
  const entry = experiment.boards.find((board) => board.truth_set === truthSet && board.relative === relative);
  return entry ? new Board(experiment, entry, await loadData(entry.scores)) : null;
}

class Board {
  #views = new Map();

  constructor(experiment, entry, data) {
    Object.assign(this, data, {experiment, truthSet: entry.truth_set, relative: entry.relative});
  }

  get strata() {
    return distinct(this.views.map(([, axis, bin]) => `${axis}=${bin}`));
  }

  view(calls, stratum) {
    const key = `${calls} ${stratum}`;
    if (!this.#views.has(key)) this.#views.set(key, new View(this, calls, stratum));
    return this.#views.get(key);
  }

  cell(metric, field, view, search) {
    const fields = this.columns[metric];
    if (view < 0 || !fields?.[field]) return null;
    if (typeof fields[field] === "string") {
      fields[field] = unpack(fields[field], field === "note" ? Float32Array : Float64Array);
    }
    const value = fields[field][view * this.searches.length + search];
    return Number.isNaN(value) ? null : value;
  }
}

// One call set and stratum of a board.
class View {
  constructor(board, calls, stratum) {
    Object.assign(this, {board, calls, stratum});
    this.index = board.views.findIndex(([set, axis, bin]) => set === calls && `${axis}=${bin}` === stratum);
    // Each tool's best setting, the leader first.
    this.ranked = (board.rankings[this.index] ?? []).map((ranking) => new Result(this, ranking.search, ranking));
  }

  get size() {
    return this.ranked[0]?.value("n_true") ?? null;
  }

  get leaders() {
    return this.ranked.filter(({ranking}) => ranking.rank === 1);
  }

  get isSmall() {
    return this.size !== null && this.size < SITE.min_annotations;
  }

  // Each tool's results, in the order of the ranking and then of Fmax. What was not run comes last.
  get tools() {
    const tools = new Map(this.ranked.map((best) => [best.tool, [best]]));
    const others = this.board.searches.map((_, search) => new Result(this, search, null));
    for (const result of others.sort((a, b) => (b.fmax ?? -1) - (a.fmax ?? -1))) {
      if (!tools.has(result.tool)) tools.set(result.tool, [result]);
      else if (tools.get(result.tool)[0].search !== result.search) tools.get(result.tool).push(result);
    }
    return [...tools.values()];
  }
}

// One tool and setting in a view. Only the best setting has a ranking.
class Result {
  constructor(view, search, ranking) {
    Object.assign(this, view.board.searches[search], {view, search, ranking});
    this.fmax = this.value("fmax");
  }

  get isScored() {
    return this.fmax !== null;
  }

  get reason() {
    if (this.isScored) return null;
    const isDirect = this.view.board.relative === null;
    const axis = SITE.axes[splitStratum(this.view.stratum)[0]];
    return this.reasons[this.view.calls] ?? (isDirect && axis.needs_relative
      ? `${axis.title.toLowerCase()} is measured against a relative, and a direct tool has none`
      : "this subset has no annotations here");
  }

  get cost() {
    return searchCost(this.view.board.experiment, this.tool, this.setting);
  }

  // The same search and subset, on another call set.
  on(calls) {
    return new Result(this.view.board.view(calls, this.view.stratum), this.search, null);
  }

  // A metric that does not apply has neither a value nor a note.
  has(metric) {
    return this.value(metric) !== null || this.note(metric) !== null;
  }

  value(metric, field = "value") {
    return this.view.board.cell(metric, field, this.view.index, this.search);
  }

  note(metric) {
    return this.view.board.notes[this.value(metric, "note")] ?? null;
  }

  interval(metric) {
    const low = this.value(metric, "ci_low");
    return low === null ? null : range(low, this.value(metric, "ci_high"));
  }

  text(metric) {
    return this.value(metric) === null ? "undefined" : formatted(metric, this.value(metric));
  }
}

function splitStratum(stratum) {
  const at = stratum.indexOf("=");
  return [stratum.slice(0, at), stratum.slice(at + 1)];
}

const axisTitle = (axis) => SITE.axes[axis].title;
const binTitle = (stratum) => SITE.bins[stratum];

function stratumTitle(stratum) {
  const [axis] = splitStratum(stratum);
  return axis === "all" ? "All annotations" : `${axisTitle(axis)}: ${binTitle(stratum)}`;
}
