// What every page uses: making elements, showing numbers, saving CSV, and the dialog that explains a number.
"use strict";

// Children that are strings become text nodes, so a name from a user's file is never read as markup.
function h(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (typeof value === "function") element[key] = value;
    else if (value != null) element.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const WHOLE = new Intl.NumberFormat("en-US", {maximumFractionDigits: 0});
const SIGNIFICANT = new Intl.NumberFormat("en-US", {maximumSignificantDigits: 3});
const PRECISE = new Intl.NumberFormat("en-US", {maximumSignificantDigits: 6});

const whole = WHOLE.format;
const significant = SIGNIFICANT.format;
const fraction = (value) => value.toFixed(3).replace("-", "−");
const precise = (value) => (value && Math.abs(value) < 1e-6 ? value.toExponential(3) : PRECISE.format(value));
const range = (low, high) => `${fraction(low)} to ${fraction(high)}`;
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const distinct = (values) => [...new Set(values)];

function saveCsv(name, rows) {
  const field = (value) => {
    if (typeof value !== "string") return value ?? "";
    // A spreadsheet runs a cell that starts like a formula, quoted or not.
    return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
  };
  const text = rows.map((row) => `${row.map(field).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], {type: "text/csv"}));
  h("a", {href, download: `${name}.csv`}).click();
}

// A button with data-csv saves the first table of its section.
document.addEventListener("click", ({target}) => {
  if (!target.dataset?.csv) return;
  const value = (cell) =>
    cell.dataset.value ? Number(cell.dataset.value) : cell.textContent.trim().replace(/\s+/g, " ");
  const rows = [...target.closest("section").querySelector("table").rows];
  saveCsv(target.dataset.csv, rows.map((row) => [...row.cells].map(value)));
});

function shellWord(word) {
  return /^[\w%+,./:@-][\w%+,./:=@-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function explainCommand(options) {
  const given = Object.entries(options).filter(([, value]) => value != null);
  return ["benchmark-assets explain OUT", ...given.map(([flag, value]) => `--${flag} ${shellWord(value)}`)].join(" ");
}

function inputList({files, count}) {
  const items = files.map(([name, sha256]) => h("li", {}, name, h("code", {}, sha256)));
  return count > files.length ? [...items, h("li", {}, `and ${whole(count - files.length)} more`)] : items;
}

function explain({title, value, subject, meaning, formula, note, facts, inputs, experiment, options}) {
  const dialog = document.getElementById("explanation");
  const command = h("pre", {}, explainCommand(options));
  const copy = async ({target}) => {
    getSelection().selectAllChildren(command);
    await navigator.clipboard.writeText(command.textContent);
    target.textContent = "Copied";
  };
  const files = inputs.flatMap(inputList);
  dialog.onclick = ({target}) => target === dialog && dialog.close();
  dialog.replaceChildren(
    h("div", {},
      h("div.heading", {},
        h("h2", {id: "explanation-title"}, `${title}: ${value}`),
        h("button.action", {onclick: () => dialog.close()}, "Close")),
      h("p.caption", {}, subject),
      h("p", {}, meaning),
      formula && h("p.formula", {}, formula),
      note && h("p.notice", {}, note),
      h("dl.facts", {}, facts.map(([name, text]) => h("div", {}, h("dt", {}, name), h("dd", {}, text)))),
      h("div.heading", {},
        h("h3", {}, "Recompute and trace it"),
        navigator.clipboard && h("button.action", {onclick: copy}, "Copy")),
      command,
      h("p.caption", {}, `OUT is the output folder of ${experiment}.`),
      files.length > 0 && [h("h3", {}, "Input files, with SHA-256"), h("ul.inputs", {}, files)]),
  );
  dialog.showModal();
  dialog.scrollTop = 0;
}

function numberButton(metric, text, onclick) {
  return h("button.number", {"data-metric": metric, onclick}, text);
}
