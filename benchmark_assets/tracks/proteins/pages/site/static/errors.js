// Each tool's annotations and calls by outcome, what each kind of error costs, and the families that it misses most.
"use strict";

const COUNTED = {annotation: "true annotations", call: "kept calls"};

const totalOf = (counts) => counts.reduce((sum, n) => sum + n, 0);
const toolHeading = ({tool, setting, relative}) =>
  [breakable(tool), h("small", {}, breakable(setting), relative === null && " · direct, no relative")];
const searchRecord = ({tool, setting, relative}) => ({tool, setting, relative});

function explainOutcome(choice, row, metric, details) {
  const board = choice.boards.find(({relative}) => relative === row.relative);
  const result = board.view(choice.calls, "all=all").ranked.find(({tool}) => tool === row.tool);
  explain({
    subject: [row.tool, row.setting, board.truthSet, row.relative ?? "no relative", `${choice.calls} calls`].join(" · "),
    facts: [["Fmax", fraction(row.fmax)], ["Cutoff", result.text("fmax_cutoff")]],
    inputs: [result.inputs, board.inputs],
    experiment: choice.experiment.name,
    options: {...searchRecord(row), metric, "truth-set": board.truthSet, calls: choice.calls},
    ...details,
  });
}

function outcomeBar(side, counts) {
  return h("td.shares", {}, h("div", {"aria-hidden": true}, DIAGNOSIS.outcomes[side].map(({title, colour}, at) =>
    counts[at] > 0 && h("i", {style: `flex: ${counts[at]}; background: ${colour}`, title: `${title}: ${whole(counts[at])}`}))));
}

function outcomeCard(choice, rows, side, title) {
  const outcomes = DIAGNOSIS.outcomes[side];
  const count = (row, {name, title, meaning}, at) => {
    const [n, total] = [row[side][at], totalOf(row[side])];
    if (!n) return h("td.muted", {}, "0");
    const formula = `${whole(n)} of ${whole(total)} ${COUNTED[side]}`;
    const open = () => explainOutcome(choice, row, `${side}.${name}`, {title, value: whole(n), meaning, formula});
    return [numberButton(`${side}.${name}`, whole(n), open), h("small", {}, `${(100 * n / total).toFixed(1)}%`)];
  };
  const records = rows.map((row) =>
    ({...searchRecord(row), ...Object.fromEntries(outcomes.map(({name}, at) => [name, row[side][at]]))}));
  return tableCard({title, caption: choiceTitle(choice, choice), file: `${side}-outcomes`, records},
    numberTable("outcomes",
      ["Tool", "", ...outcomes.map(({title, colour}) => [h("i.swatch", {style: `background: ${colour}`}), title])],
      rows.map((row) => [toolHeading(row), outcomeBar(side, row[side]), ...outcomes.map((one, at) => count(row, one, at))])));
}

function costCard(choice, rows) {
  const kinds = DIAGNOSIS.outcomes.call.map((outcome, at) => ({...outcome, at})).slice(1);
  const gain = (row, {name, title, meaning, at}) => {
    const without = row.fmax_without[at];
    if (without === null) return h("td.muted", {title: "No kept call is of this kind."}, "–");
    const text = signedFraction(without - row.fmax);
    const button = numberButton(`fmax_without.${name}`, text, () => explainOutcome(choice, row, `fmax_without.${name}`, {
      title: `Fmax without “${title.toLowerCase()}”`,
      value: fraction(without),
      meaning: `${meaning} All such calls are removed, kept or not, and Fmax is taken again. No call is matched again.`,
      formula: `${precise(without)} − ${precise(row.fmax)} = ${precise(without - row.fmax)}`,
    }));
    return without > row.fmax && without === Math.max(...row.fmax_without) ? h("td.costliest", {}, button) : button;
  };
  const records = rows.map((row) => ({
    ...searchRecord(row), fmax: row.fmax,
    ...Object.fromEntries(kinds.map(({name, at}) => [`fmax_without_${name}`, row.fmax_without[at]])),
  }));
  const caption = "How far Fmax would rise if the tool made no call of that kind. The costliest is marked. " +
    "The gains do not add up, and a call that was mended, not removed, could gain more.";
  return tableCard({title: "What each kind of wrong call costs", caption, file: "error-costs", records},
    numberTable("outcomes", ["Tool", "Fmax", ...kinds.map(({title}) => title)],
      rows.map((row) => [toolHeading(row), fraction(row.fmax), ...kinds.map((kind) => gain(row, kind))])));
}

function missedCard(choice, row) {
  const missed = (family) => numberButton("missed", whole(family.missed), () => explainOutcome(choice, row, "fmax", {
    title: `Missed in ${family.family}`,
    value: whole(family.missed),
    meaning: "The family's annotations that were reachable, and that no kept call matched. The command lists them.",
    formula: `${whole(family.found)} of ${counted(family.annotations, "annotation")} found`,
    options: {...searchRecord(row), family: family.family, "truth-set": choice.truthSet.name, calls: choice.calls},
  }));
  return tableCard({title: breakable(row.tool), level: "h3", file: `${row.tool}-missed-families`, records: row.families},
    row.families.length
      ? numberTable("families", ["Family", "Missed", "Of", "Mostly"], row.families.map((family) =>
        [familyName(family), missed(family), whole(family.annotations), outcomeTitle(family.mostly)]))
      : h("p.caption", {}, "It finds every annotation that is reachable."));
}

// It outlasts a drawing, so that another relative redraws no figure.
const everyRelative = h("div", {});

followAddress(async (choose, view) => {
  const choice = await chooseBoards(choose, diagnosed());
  const data = await loadDiagnosis({experiment: choice.experiment.name, truth_set: choice.truthSet.name, calls: choice.calls});
  const rows = data?.tools.filter(({relative}) => relative === null || relative === choice.relative?.name) ?? [];
  if (!rows.length) return view.replaceChildren(h("p.notice", {}, "No tool was scored here. The Coverage page says why."));
  view.replaceChildren(
    outcomeCard(choice, rows, "annotation", "What became of the true annotations"),
    outcomeCard(choice, rows, "call", "What the kept calls are"),
    costCard(choice, rows),
    h("h2", {}, "The families that each tool misses most"),
    h("p.caption", {}, "Annotations that were reachable and not found, and the commonest reason."),
    h("div.cards", {}, rows.map((row) => missedCard(choice, row))),
    h("h2", {}, "On every relative"),
    everyRelative);
  await showFigures(everyRelative, data.figures);
});
