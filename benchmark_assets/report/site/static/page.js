// What every page uses: making elements, showing numbers and saving CSV.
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
const range = (low, high) => [low, high].map(fraction).join(low < 0 ? " to " : "–");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const distinct = (values) => [...new Set(values)];

const loading = new Map();

// What Python's `Files.add_data` wrote.
function loadData(src) {
  if (!loading.has(src)) {
    loading.set(src, new Promise((resolve, reject) => {
      const onerror = () => reject(new Error(`${src} is missing. Reload the page, or copy the report's whole folder.`));
      document.head.append(h("script", {src, onload: ({target}) => resolve(target.data), onerror}));
    }));
  }
  return loading.get(src);
}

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

const saveRecords = (name, records) => saveCsv(name, [Object.keys(records[0]), ...records.map(Object.values)]);

// A button with data-csv saves the first table of its section.
document.addEventListener("click", ({target}) => {
  if (!target.dataset?.csv) return;
  const value = (cell) =>
    cell.dataset.value ? Number(cell.dataset.value) : cell.textContent.trim().replace(/\s+/g, " ");
  const rows = [...target.closest("section").querySelector("table").rows];
  saveCsv(target.dataset.csv, rows.map((row) => [...row.cells].map(value)));
});
