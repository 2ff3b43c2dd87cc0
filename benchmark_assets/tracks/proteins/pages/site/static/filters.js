// The choices that the protein track's pages share: experiment, truth set, relative, call set and subset.
"use strict";

const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
const truthSetTitle = ({name, release}) => (release ? `${name} (${release})` : name);
const relativeTitle = ({name, mya}) => (mya === null ? name : `${name} (${precise(mya)} Mya)`);

// The boards of the chosen truth set and relative, the direct tools' last, and the call set to show them on.
async function chooseBoards(choose, experiments = SITE.experiments) {
  const experiment = choose.experiment(experiments);
  const truthSet = choose.named("truth_set", "Truth set", experiment.truth_sets, {text: truthSetTitle});
  const relatives = experiment.relatives.filter(({name}) => experiment.boards.some((board) => board.relative === name));
  const relative = choose.named("relative", "Relative", relatives, {text: relativeTitle});
  const calls = choose.menu("calls", "Calls", experiment.call_sets.map((value) => ({value, text: capitalized(value)})));
  const loaded = await Promise.all(
    [...(relative ? [relative.name] : []), null].map((name) => loadBoard(experiment, truthSet.name, name)));
  return {experiment, truthSet, relatives, relative, calls, boards: loaded.filter(Boolean)};
}

function chooseStratum(choose, {boards, calls}) {
  const strata = distinct(["all=all", ...boards.flatMap((board) => board.strata)]);
  const option = (value) => {
    const [axis] = splitStratum(value);
    const view = boards.map((board) => board.view("raw", value)).find(({size}) => size !== null);
    const text = view ? `${stratumTitle(value)} (${whole(view.size)})` : stratumTitle(value);
    return {value, text, isMuted: view?.isSmall, ...(axis === "all" ? {alias: "all"} : {group: axisTitle(axis)})};
  };
  const stratum = choose.menu("stratum", "Subset", strata.map(option));
  return {strata, stratum, views: boards.map((board) => board.view(calls, stratum))};
}

// The filters in words, less those that do not apply to what is shown.
function choiceTitle({experiment, truthSet, calls}, {relative, stratum}) {
  const parts = [
    experiment.name, truthSetTitle(truthSet), relative && `against ${relative.name}`, `${calls} calls`,
    stratum && stratumTitle(stratum),
  ];
  return parts.filter(Boolean).join(" · ");
}

// Calls `draw(view, choice, choose)` with all of those choices, a metric if there are some to choose from, and the prices.
function followFilters(draw, metrics = []) {
  followAddress(async (choose, view) => {
    const choice = await chooseBoards(choose);
    Object.assign(choice, chooseStratum(choose, choice));
    choice.metric = choose.menu("metric", "Score", metrics.map((value) => ({value, text: metricTitle(value)})));
    choice.prices = choosePrices(choose, choice.experiment);
    await draw(view, choice, choose);
  });
}
