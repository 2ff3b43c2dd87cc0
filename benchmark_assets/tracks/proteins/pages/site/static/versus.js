// Any two tools at their best settings, as the command `versus` compares them.
"use strict";

const entrantName = ({tool, setting}) => `${tool} (${setting})`;

// The difference and its interval, on a scale that all rows share and that has 0 in the middle.
function differenceBar({difference, ci_low: low, ci_high: high}, reach) {
  const place = (value) => 50 + 50 * value / reach;
  return h("td.interval", {}, h("div", {"aria-hidden": true},
    h("u", {style: "left: 50%"}),
    low !== null && h("i", {style: `left: ${place(low)}%; width: ${place(high) - place(low)}%`}),
    h("b", {style: `left: ${place(difference)}%`})));
}

function differenceCard(comparison, n) {
  const {a, b, relatives, mean} = comparison;
  const rows = relatives.length > 1 ? [...relatives, {relative: null, ...mean}] : relatives;
  const reach = 1.1 * Math.max(0.01, ...rows.flatMap((row) => [row.difference, row.ci_low, row.ci_high].map(Math.abs)));
  const name = ({relative}) => relative ?? (relatives.length > 1 ? "Mean" : "No relative");
  const interval = ({ci_low: low, ci_high: high}) => (low === null ? "none" : [low, high].map(signedFraction).join(" to "));
  const records = rows.map((row) => ({tool_a: entrantName(a), tool_b: entrantName(b), ...row, relative: name(row)}));
  const scale = h("small", {}, h("span", {}, "← B is better"), h("span", {}, "A is better →"));
  return tableCard({title: "Fmax", caption: `On ${counted(n, "annotation")}.`, file: "versus", records},
    h("p.formula", {}, comparison.sentence),
    numberTable(relatives.length > 1 ? "differences.averaged" : "differences",
      ["Relative", ...[["A", a], ["B", b]].map(([side, {tool}]) => [side, h("small", {}, breakable(tool))]), "A − B", "95% interval", scale],
      rows.map((row) => [
        breakable(name(row)), fraction(row.a), fraction(row.b), signedFraction(row.difference), interval(row),
        differenceBar(row, reach),
      ])),
    comparison.notes.map((note) => h("p.caption", {}, note)));
}

function onlyCard({a, b, only, families, relatives}) {
  const summed = relatives.length > 1 ? ", summed over the relatives" : "";
  const total = only.reduce((sum, n) => sum + n, 0);
  const outcomes = DIAGNOSIS.outcomes.annotation.map((outcome, at) => ({...outcome, n: only[at]})).filter(({n}) => n);
  const caption = `${counted(total, "annotation")} that ${b.tool} did not find${summed}.`;
  return tableCard({title: ["Found by ", breakable(a.tool), " alone"], caption, file: `${a.tool}-gains`, records: families},
    total > 0 && numberTable("families", [`With ${b.tool}, they were`, "Annotations"],
      outcomes.map(({title, meaning, n}) => [[title, h("small", {}, meaning)], whole(n)])),
    families.length > 0 && [
      h("h3", {}, "The families in which it gains most"),
      numberTable("families", ["Family", "Won", "Lost", "Net"],
        families.map((family) => [familyName(family), whole(family.won), whole(family.lost), `+${whole(family.net)}`])),
    ]);
}

function versusCommand(experiment, truthSet, {a, b}) {
  const out = outputFolder();
  const words = [out ?? "OUT", a.tool, b.tool, "--truth-set", truthSet.name];
  return h("section.card", {},
    h("div.heading", {}, h("h2", {}, "Recompute it, or ask more")),
    h("pre", {}, `benchmark-assets versus ${words.map(shellWord).join(" ")}`),
    h("p.caption", {}, out ? "" : `For OUT, put the output folder of ${experiment.name}. `,
      "The command also lists the annotations. It takes a subset (--stratum or --where), other calls (--calls), " +
      "other settings (TOOL:SETTING) and an earlier run (--before)."));
}

followAddress(async (choose, view) => {
  const experiment = choose.experiment(diagnosed());
  const truthSet = choose.named("truth_set", "Truth set", experiment.truth_sets, {text: truthSetTitle});
  const {pairs} = await loadDiagnosis({experiment: experiment.name, truth_set: truthSet.name}) ?? {pairs: []};
  const tools = distinct(pairs.flatMap(({sides}) => sides.map(({a}) => a.tool))).sort();
  if (!tools.length) return view.replaceChildren(h("p.notice", {}, "No two tools were scored on one relative here."));
  const a = choose.menu("a", "Tool A", tools);
  const b = choose.menu("b", "Tool B", tools, {initial: tools.find((tool) => tool !== a)});
  const pair = a !== b && pairs.find(({sides}) => sides.every((side) => [a, b].includes(side.a.tool)));
  if (!pair) {
    const why = a === b ? "Choose two different tools." : `${a} and ${b} were not scored on any relative in common.`;
    return view.replaceChildren(h("p.notice", {}, why));
  }
  const sides = pair.sides[0].a.tool === a ? pair.sides : pair.sides.toReversed();
  view.replaceChildren(
    differenceCard(sides[0], pair.n), h("div.cards", {}, sides.map(onlyCard)), versusCommand(experiment, truthSet, sides[0]));
});
