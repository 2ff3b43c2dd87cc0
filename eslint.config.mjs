// Lints the site's scripts. A page on file:// cannot load modules, so the scripts share their top-level names: each
// sees those of the frame and of its own folder, and may not declare one of them again.
import {readdirSync, readFileSync} from "node:fs";
import {dirname, join} from "node:path";
import js from "@eslint/js";
import {parse} from "espree";
import globals from "globals";

const PACKAGE = "benchmark_assets";
const FRAME = [`${PACKAGE}/report/site/static`, `${PACKAGE}/figures/script`];
// Declared by a template, or by a library.
const GIVEN = ["SITE", "DIAGNOSIS", "vegaEmbed"];

function declared(script) {
  const {body} = parse(readFileSync(script, "utf8"), {ecmaVersion: "latest"});
  const declarations = body.flatMap((statement) => statement.declarations ?? statement);
  return declarations.flatMap(({id}) => id?.name ?? []);
}

const scripts = readdirSync(PACKAGE, {recursive: true}).filter((path) => path.endsWith(".js")).map((path) => join(PACKAGE, path));
const names = new Map(scripts.map((script) => [script, declared(script)]));

function seenBy(script) {
  const others = scripts.filter((other) => other !== script && [...FRAME, dirname(script)].includes(dirname(other)));
  return Object.fromEntries([...GIVEN, ...others.flatMap((other) => names.get(other))].map((name) => [name, "readonly"]));
}

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", {null: "ignore"}],
      "no-unused-vars": ["error", {vars: "local"}],
      "no-var": "error",
      "prefer-const": "error",
      strict: ["error", "global"],
      "no-eval": "error",
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) =>
        ({property, message: "A name from a user's file would be read as markup. Use h()."}))],
    },
  },
  ...scripts.map((script) => ({
    files: [script],
    languageOptions: {sourceType: "script", globals: {...globals.browser, ...seenBy(script)}},
  })),
];
