// Saving tables as CSV. Numbers stay numbers, and what is unknown is an empty cell.
"use strict";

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

function saveRecords(name, records) {
  const columns = distinct(records.flatMap(Object.keys));
  saveCsv(name, [columns, ...records.map((record) => columns.map((column) => record[column]))]);
}

const cellText = (cell) => cell.textContent.trim().replace(/\s+/g, " ");

// What is small in a header is the column's unit.
function headerText(header) {
  const copy = header.cloneNode(true);
  for (const unit of copy.querySelectorAll("small")) if (cellText(unit)) unit.replaceWith(` (${cellText(unit)})`);
  return cellText(copy);
}

// The CSV columns of one column of a table, each with its header first. A cell gives a number as `data-value`, or
// several as the JSON object `data-values`. Where any cell does, the words of the others are left out.
function csvColumns(header, cells) {
  const title = headerText(header);
  const objects = cells.map((cell) => JSON.parse(cell?.dataset.values ?? "{}"));
  const keys = distinct(objects.flatMap(Object.keys));
  if (keys.length) return keys.map((key) => [`${title}: ${key}`, ...objects.map((object) => object[key])]);
  if (!cells.some((cell) => cell?.hasAttribute("data-value"))) return [[title, ...cells.map((cell) => cell && cellText(cell))]];
  return [[title, ...cells.map((cell) => (cell?.dataset.value ? Number(cell.dataset.value) : null))]];
}

// A button with `data-csv` saves the first table of its section.
addEventListener("click", ({target}) => {
  if (!target.dataset?.csv) return;
  const [head, ...rows] = target.closest("section").querySelector("table").rows;
  const columns = [...head.cells].flatMap((header, at) => csvColumns(header, rows.map((row) => row.cells[at])));
  saveCsv(target.dataset.csv, columns[0].map((_, row) => columns.map((column) => column[row])));
});
