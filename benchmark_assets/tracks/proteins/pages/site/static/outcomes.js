// What the Errors and Versus pages share.
"use strict";

const signedFraction = (value) => (value > 0 ? "+" : "") + fraction(value);
const outcomeTitle = (name) => DIAGNOSIS.outcomes.annotation.find((outcome) => outcome.name === name).title;
const diagnosed = () => SITE.experiments.filter(({name}) => DIAGNOSIS.views.some((view) => view.experiment === name));

// Null where there is nothing for these choices.
function loadDiagnosis(wanted) {
  const view = DIAGNOSIS.views.find((each) => Object.entries(wanted).every(([key, value]) => each[key] === value));
  return view ? loadData(view.data) : null;
}

// `records` are what its button saves.
function tableCard({title, caption, file, records, level = "h2"}, ...content) {
  return h("section.card", {},
    h("div.heading", {},
      h(level, {}, title),
      records.length > 0 && h("button.action", {onclick: () => saveRecords(file, records)}, "Download CSV")),
    caption && h("p.caption", {}, caption),
    content);
}

// Cells are elements or text. The first of each row names it.
function numberTable(classes, headers, rows) {
  const cell = (content, at) => (content?.tagName === "TD" ? content : h(at ? "td" : "th", at ? {} : {scope: "row"}, content));
  return h("div.scroll", {},
    h(`table.scores.${classes}`, {},
      h("thead", {}, h("tr", {}, headers.map((header) => h("th", {scope: "col"}, header)))),
      h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map(cell))))));
}

const familyName = ({family, family_name: name}) => [breakable(family), name && h("span.muted", {}, " ", breakable(name))];
