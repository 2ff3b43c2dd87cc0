// The list of a scope's known clusters, with who found each.
"use strict";

const OUTCOME_SIGNS = {found: "✓", split: "◐", overlapped: "◐", missed: "×"};
const FIRST_LISTED = 500;

// The ways to narrow the lists. Each `keeps` a cluster by its outcomes, which are by finder.
function clusterFilters(tools) {
  const isLost = (outcome) => Boolean(outcome) && outcome !== "found";
  const every = (outcomes) => [...outcomes.values()];
  return [
    {name: "all", text: "All", keeps: () => true},
    {name: "nobody", text: "Found by no finder", keeps: (outcomes) => !every(outcomes).includes("found")},
    {
      name: "some",
      text: "Found by some finders only",
      keeps: (outcomes) => every(outcomes).includes("found") && every(outcomes).some(isLost),
    },
    ...tools.map((tool) => ({name: `not:${tool}`, text: `Not found by ${tool}`, keeps: (outcomes) => isLost(outcomes.get(tool))})),
  ];
}

// Those that the fewest finders found come first.
function knownClusters({places, codes}, outcomeNames) {
  const clusters = places.cluster_id.map((_, row) => ({
    place: Object.fromEntries(Object.entries(places).map(([name, values]) => [name, values[row]])),
    outcomes: new Map(codes.map(([tool, found]) => [tool, outcomeNames[found[row]]])),
    nFinders: codes.filter(([, found]) => outcomeNames[found[row]] === "found").length,
  }));
  return clusters.sort((one, other) => one.nFinders - other.nFinders);
}

function knownRow({place, outcomes}) {
  const cell = (outcome) => (outcome
    ? h(`td.${outcome}`, {}, `${OUTCOME_SIGNS[outcome]} ${outcome}`)
    : h("td.muted", {}, "not in its scope"));
  return h("tr", {},
    h("th", {scope: "row"}, place.cluster_id),
    [...outcomes.values()].map(cell),
    h("td", {}, place.cluster_class ?? ""),
    h("td", {}, `${place.contig}: ${whole(place.start)}–${whole(place.end)}`));
}

function drawKnown(section, scope, filters, filter, limit) {
  const chosen = scope.clusters.filter(({outcomes}) => filter.keeps(outcomes));
  const select = section.querySelector("select");
  if (!select.length) select.append(...filters.map(({name, text}) => h("option", {value: name}, text)));
  Object.assign(select, {name: "clusters", value: filter.name, onchange: () => askFrom(select, ["clusters_listed"])});
  const record = ({place, outcomes}) =>
    ({...place, ...Object.fromEntries([...outcomes].map(([tool, outcome]) => [`${tool} outcome`, outcome]))});
  const save = section.querySelector(".action");
  save.hidden = !chosen.length;
  save.onclick = () => saveRecords(`${scope.experiment}-${scope.name}-known-clusters`, chosen.map(record));
  const titles = ["Cluster", ...scope.known.codes.map(([tool]) => tool), "Class", "Place"];
  const more = h("button.link", {onclick: () => ask({clusters_listed: limit * 10}, {isAmendment: true})}, "List more");
  section.querySelector(".listing").replaceChildren(
    h("p.caption", {role: "status"},
      `${whole(chosen.length)} of ${counted(scope.clusters.length, "cluster")}, the least found first. `,
      chosen.length > limit && [`The first ${whole(limit)} are listed here, and all are in the CSV file. `, more]),
    h("div.scroll.tall", {}, chosen.length > 0 && h("table.grid", {},
      h("thead", {}, h("tr", {}, titles.map((title) => h("th", {}, breakable(title))))),
      h("tbody", {}, chosen.slice(0, limit).map(knownRow)))));
}
