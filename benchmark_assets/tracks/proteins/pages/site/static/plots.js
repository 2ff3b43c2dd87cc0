// The plots of the protein track.
"use strict";

const PLOTTED_METRICS = ["fmax", "auprc", "median_iou", "family_fmax", "recall_reachable"];
const FAINT = 0.35;

const seriesName = ({tool, view}) => (view.board.relative === null ? `${tool} (direct)` : tool);

// A tool keeps its look under every filter.
function toolStyle(result) {
  return seriesStyle(seriesName(result), result.view.board.experiment.tools.indexOf(result.tool));
}

function scoreHover(result, metric, ...more) {
  const interval = result.interval(metric);
  const score = `${metricTitle(metric)} ${result.text(metric)}${interval ? ` (${interval})` : ""}`;
  return hoverText(`${result.tool} · ${result.setting}`, score, ...more);
}

function errorBars(results, metric, color) {
  const toEnd = (end) => results.map((result) =>
    (result?.interval(metric) ? Math.abs(result.value(metric, end) - result.value(metric)) : null));
  return {array: toEnd("ci_high"), arrayminus: toEnd("ci_low"), color, thickness: 1, width: 0};
}

// One series for each tool. A place is {x, view, label}; a tool with no value there leaves a gap.
function seriesOver(places, metric, {mode, dodge = 0}) {
  const series = new Map();
  for (const place of places) {
    for (const result of place.view.ranked.filter((ranked) => ranked.value(metric) !== null)) {
      if (!series.has(seriesName(result))) series.set(seriesName(result), []);
      series.get(seriesName(result)).push({...place, result});
    }
  }
  const names = [...series.keys()].sort();
  return names.map((name, position) => {
    const points = series.get(name);
    const style = toolStyle(points[0].result);
    return {
      ...style,
      mode,
      x: points.map(({x}) => x + (dodge * (position - (names.length - 1) / 2)) / names.length),
      y: points.map(({result}) => result.value(metric)),
      error_y: errorBars(points.map(({result}) => result), metric, style.line.color),
      marker: {...style.marker, opacity: points.map(({view}) => (view.isSmall ? FAINT : 1))},
      hovertext: points.map(({result, view, label}) =>
        scoreHover(result, metric, `${label}: ${counted(view.size, "annotation")}`)),
    };
  });
}

const scoreAxis = (metric) => plotAxis(metricTitle(metric), {rangemode: "tozero"});
const FAINT_NOTE = `Faint marks rest on fewer than ${SITE.min_annotations} annotations.`;
const faintNote = (places) => (places.some(({view}) => view.isSmall) ? ` ${FAINT_NOTE}` : "");

async function precisionRecall(choice) {
  const {views} = choice;
  const traces = [];
  for (const view of views) {
    const curves = await loadData(view.board.curves);
    for (const result of view.ranked) {
      const points = [...unpack(curves[`${view.index} ${result.search}`] ?? "", Float32Array)];
      if (!points.length) continue;
      const [x, y] = [points.slice(0, points.length / 2), points.slice(points.length / 2)];
      const style = {...toolStyle(result), legendgroup: `${traces.length}`};
      const hovertext = x.map((recall, i) =>
        hoverText(`${result.tool} · ${result.setting}`, `recall ${fraction(recall)}, precision ${fraction(y[i])}`));
      traces.push({...style, mode: "lines", x, y, hovertext, showlegend: false}, {
        ...style, mode: "lines+markers", x: [result.value("fmax_recall")], y: [result.value("fmax_precision")],
        marker: {...style.marker, size: 11, line: {color: "white", width: 1}}, hovertext: [scoreHover(result, "fmax")],
      });
    }
  }
  const isCut = views.some(({ranked}) => ranked.length > SITE.max_curves);
  return {
    title: "Precision and recall",
    subject: choiceTitle(choice, choice),
    caption: traces.length
      ? `Means over proteins, as the score cutoff moves. The mark is where F is highest.${
        isCut ? ` The best ${SITE.max_curves} tools are drawn.` : ""}`
      : "No tool has a call here.",
    traces,
    xaxis: plotAxis("Recall", {rangemode: "tozero"}),
    yaxis: plotAxis("Precision", {rangemode: "tozero"}),
  };
}

async function divergence(choice) {
  const {experiment, truthSet, relatives, calls, stratum, metric} = choice;
  const dated = relatives.filter(({mya}) => mya !== null).sort((a, b) => a.mya - b.mya);
  const undated = relatives.filter(({mya}) => mya === null).map(({name}) => name);
  const places = await Promise.all(dated.map(async ({name, mya}) => ({
    x: mya, label: name, view: (await loadBoard(experiment, truthSet.name, name)).view(calls, stratum),
  })));
  const span = dated.at(-1)?.mya - dated[0]?.mya;
  const traces = span > 0 ? seriesOver(places, metric, {mode: "lines+markers", dodge: span / 25}) : [];
  const why = span > 0 ? "There is nothing to draw." : "This needs relatives at two or more divergence times.";
  const leftOut = undated.length ? ` Left out, with no divergence time in the study: ${undated.join(", ")}.` : "";
  const ticks = dated.map(({name, mya}) => `${precise(mya)}<br>${literal(name)}`);
  return {
    title: `${metricTitle(metric)} against divergence time`,
    subject: choiceTitle(choice, {stratum}),
    caption: (traces.length ? `Marks are set slightly apart at each relative.${faintNote(places)}` : why) + leftOut,
    traces,
    xaxis: plotAxis("Million years since the split",
      dated.length <= 4 ? {tickvals: dated.map(({mya}) => mya), ticktext: ticks} : {}),
    yaxis: scoreAxis(metric),
  };
}

function acrossBins(axis, choice) {
  const {boards, strata, relative, calls, metric} = choice;
  const bins = strata.filter((stratum) => splitStratum(stratum)[0] === axis);
  const places = bins.flatMap((stratum, x) =>
    boards.map((board) => ({x, label: binTitle(stratum), view: board.view(calls, stratum)})));
  const tick = (stratum, x) => {
    const size = places.find((place) => place.x === x && place.view.size !== null)?.view.size;
    return literal(binTitle(stratum).replace(/ residues?$/, "")) + (size ? `<br>n=${whole(size)}` : "");
  };
  const traces = seriesOver(places, metric, {mode: "markers", dodge: 0.7});
  const units = {length: "Annotation length (residues)", identity: "Identity to the closest domain", plddt: "Mean pLDDT"};
  return {
    title: `${metricTitle(metric)} by ${axis === "plddt" ? axisTitle(axis) : axisTitle(axis).toLowerCase()}`,
    subject: choiceTitle(choice, {relative}),
    caption: traces.length ? `Every bin, whichever subset is chosen.${faintNote(places)}` : "There is nothing to draw.",
    traces,
    xaxis: plotAxis(units[axis] ?? axisTitle(axis), {
      tickvals: bins.map((_, x) => x), ticktext: bins.map(tick), range: [-0.5, bins.length - 0.5], showgrid: false,
    }),
    yaxis: scoreAxis(metric),
  };
}

// The points that no other beats on both cost and score, cheapest first.
function frontier(points) {
  let best = -Infinity;
  return [...points].sort((a, b) => a.x - b.x || b.y - a.y).filter(({y}) => y > best && (best = y, true));
}

function hardwareOf({hardware, source}) {
  return `${hardware ?? "hardware not recorded"}${source === "reported" ? " (reported)" : ""}`;
}

function accuracyAgainstCost(choice) {
  const {views, metric, prices} = choice;
  const scored = views.flatMap((view) => view.tools.flat()).filter((result) => result.value(metric) !== null);
  const points = scored
    .map((result) => ({result, x: costValue(result.cost, "cost_usd_est", prices), y: result.value(metric)}))
    .filter(({x}) => x !== null);
  const coordinates = (chosen) => ({x: chosen.map(({x}) => x), y: chosen.map(({y}) => y)});
  const machines = distinct(points.map(({result}) => hardwareOf(result.cost))).sort();
  const edge = frontier(points.filter(({result}) => result.view === views[0]));
  const costs = points.map(({x}) => x).sort((a, b) => a - b);
  // Away from the frontier's line, and inwards from the axes.
  const namePlace = (point) =>
    `${edge.includes(point) ? "top" : "bottom"} ${point.x < costs[costs.length >> 1] ? "right" : "left"}`;
  const traces = machines.flatMap((machine, position) => {
    const here = points.filter(({result}) => hardwareOf(result.cost) === machine);
    const style = {...seriesStyle(machine, position), legendgroup: `${position}`};
    const key = {...style, x: [null], y: [null], mode: "markers", marker: {...style.marker, color: "#44505e"}};
    return [key, {
      ...style,
      ...coordinates(here),
      mode: "markers+text",
      showlegend: false,
      marker: {
        ...style.marker,
        line: {width: 0},
        color: here.map(({result}) => toolStyle(result).marker.color),
        size: here.map(({result}) => (result.ranking ? 12 : 8)),
        opacity: here.map(({result}) => (result.ranking ? 1 : 0.5)),
      },
      error_y: errorBars(here.map(({result}) => (result.ranking ? result : null)), metric, "#c6ccd3"),
      text: here.map(({result}) =>
        (result.ranking ? literal(seriesName(result)).replace(/ (?=\(direct\)$)/, "<br>") : "")),
      textposition: here.map(namePlace),
      hovertext: here.map(({result}) =>
        scoreHover(result, metric, `${costText(result.cost, "cost_usd_est", prices)}, ${machine}`)),
    }];
  });
  if (edge.length) {
    traces.unshift({
      ...coordinates(edge), name: "Frontier", mode: "lines+markers", hoverinfo: "skip",
      line: {shape: "hv", color: COLOURS[0], width: 2}, marker: {symbol: "circle-open", size: 20, color: COLOURS[0]},
    });
  }
  const unknown = scored.length - points.length;
  const spread = costs.at(-1) / costs[0];
  const isWide = Number.isFinite(spread) && spread > 10;
  return {
    title: `${metricTitle(metric)} against cost`,
    subject: choiceTitle(choice, choice),
    caption: points.length
      ? "One mark for each setting, shaped by its hardware; each tool's best is named. No setting is both cheaper " +
        `and better than a ringed mark${views.length > 1 ? ", direct tools aside" : ""}.` +
        (unknown ? ` Left out for an unknown cost: ${counted(unknown, "setting")}.` : "")
      : "No tool here has a known cost.",
    traces,
    xaxis: plotAxis(`Dollars per 1,000 queries${isWide ? " (log scale)" : ""}`,
      {exponentformat: "none", ...(isWide ? {type: "log", dtick: spread > 100 ? 1 : "D2", minorloglabels: "complete"} : {rangemode: "tozero"})}),
    yaxis: plotAxis(metricTitle(metric)),
  };
}

followFilters(async (container, choice) => {
  const axes = distinct(choice.strata.map((stratum) => splitStratum(stratum)[0])).filter((axis) => axis !== "all");
  const figures = [
    await precisionRecall(choice),
    accuracyAgainstCost(choice),
    ...(choice.relatives.length ? [await divergence(choice)] : []),
    ...axes.map((axis) => acrossBins(axis, choice)),
  ].sort((a, b) => !a.traces.length - !b.traces.length);
  container.querySelectorAll(".plot").forEach((plot) => Plotly.purge(plot));
  container.replaceChildren();
  await Promise.all(figures.map((figure) => addFigure(container, figure)));
}, PLOTTED_METRICS);
