// What every page uses: making elements, showing numbers and names, and loading data.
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

// A name, which may break over lines between its words.
const breakable = (name) =>
  name.split(/(?<=[_/+])|(?<=[a-z]{4})(?=[A-Z][a-z]{3})/).flatMap((part, at) => (at ? [h("wbr"), part] : part));

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const loading = new Map();

// What Python's `Files.add_data` wrote.
function loadData(src) {
  const load = async () => {
    const packed = await new Promise((resolve, reject) => {
      const onerror = () => reject(new Error(`${src} is missing. Reload the page, or copy the report's whole folder.`));
      document.head.append(h("script", {src, onload: ({target}) => resolve(target.data), onerror}));
    });
    return new Response(new Response(bytesOf(packed)).body.pipeThrough(new DecompressionStream("deflate"))).json();
  };
  if (!loading.has(src)) loading.set(src, load());
  return loading.get(src);
}
