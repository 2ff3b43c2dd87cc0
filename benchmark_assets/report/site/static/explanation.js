// The dialog that says how a number was computed, from which files, and how to recompute it.
"use strict";

function shellWord(word) {
  return /^[\w%+,./:@-][\w%+,./:=@-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

// The site holds no path. A study's own report, opened from the disk, finds the output folder from its own place.
function outputFolder() {
  if (location.protocol !== "file:" || !document.documentElement.hasAttribute("data-in-out")) return null;
  // The report is a link into the private folder, and some desktops follow links before they open a file.
  const [, out] = location.pathname.match(/^(.*?)\/(?:\.benchmark-assets\/.*|report\/[^/]*)$/) ?? [];
  return out ? decodeURIComponent(out) : null;
}

// Each option is an element, so that no line breaks within one.
function explainCommand(out, options) {
  const given = Object.entries(options).filter(([, value]) => value != null);
  return [
    `benchmark-assets explain ${shellWord(out)}`,
    given.map(([flag, value]) => [" ", h("span", {}, `--${flag} ${shellWord(String(value))}`)]),
  ];
}

function inputList({files, count}) {
  const items = files.map(([name, sha256]) => h("li", {}, breakable(name), h("code", {}, sha256)));
  return count > files.length ? [...items, h("li", {}, `and ${whole(count - files.length)} more`)] : items;
}

function explain({title, value, subject, meaning, formula, note, facts, inputs, experiment, options}) {
  const dialog = document.getElementById("explanation");
  const out = outputFolder();
  const command = h("pre", {}, explainCommand(out ?? "OUT", options));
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
      h("p.caption", {}, out
        ? `The path is the output folder of ${experiment}. Change it if this site was copied from elsewhere.`
        : `For OUT, put the output folder of ${experiment}.`),
      files.length > 0 && [h("h3", {}, "Input files, with SHA-256"), h("ul.inputs", {}, files)]),
  );
  openDialog(dialog);
}

function numberButton(metric, text, onclick) {
  return h("button.number", {"data-metric": metric, onclick}, text);
}
