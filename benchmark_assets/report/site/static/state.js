// A page's state: its choices live in the address after #, and nowhere else.
//
// A page calls `followAddress(async (choose, view) => ...)`. The function asks `choose` for each choice, which also puts
// a control into the page, and then fills `view`. It runs again whenever the address changes. Every link to another
// page of the site carries the address along, so two pages that mean the same choice give it the same name.
"use strict";

const asked = () => new URLSearchParams(location.hash.slice(1));

// Going back takes a moment, and would undo a step that was added meanwhile. Such a step waits.
let goingBack = null;

function goBack() {
  goingBack = new Promise((resolve) => {
    for (const type of ["popstate", "pagehide"]) addEventListener(type, resolve, {once: true});
  }).then(() => (goingBack = null));
  history.back();
}

// The open dialog is a step in the history, so that Back closes it and leaves the page behind it as it is.
function openDialog(dialog) {
  const addStep = () => dialog.open && !history.state?.isDialog && history.pushState({isDialog: true}, "");
  dialog.onclose = () => history.state?.isDialog && !dialog.open && !goingBack && goBack();
  dialog.showModal();
  dialog.scrollTop = 0;
  if (goingBack) goingBack.then(addStep);
  else addStep();
}

addEventListener("popstate", () => goingBack || document.querySelector("dialog").close());

// Sets choices. A list stands for a repeated name, and null removes one. An amendment takes no step in the history.
function ask(changes, {isAmendment = false} = {}) {
  if (goingBack) return void goingBack.then(() => ask(changes, {isAmendment}));
  const query = asked();
  for (const [name, value] of Object.entries(changes)) {
    query.delete(name);
    for (const item of [value ?? []].flat()) query.append(name, item);
  }
  history[isAmendment ? "replaceState" : "pushState"](null, "", `#${query}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

// The control that keys have been changing. All that is typed into one control is one step in the history.
let typedInto = null;
let isTyping = false;
addEventListener("keydown", () => (isTyping = true), true);
addEventListener("pointerdown", () => ([isTyping, typedInto] = [false, null]), true);
addEventListener("focusout", () => (typedInto = null));
addEventListener("popstate", () => (typedInto = null));

function askFrom(field, resets = []) {
  const isAmendment = typedInto === field;
  typedInto = isTyping || field.type === "number" ? field : null;
  ask({...Object.fromEntries(resets.map((name) => [name, null])), [field.name]: field.value || null}, {isAmendment});
}

function optionElements(options) {
  const element = ({value, text, isMuted}) => h(isMuted ? "option.muted" : "option", {value}, text ?? value);
  return distinct(options.map(({group}) => group)).flatMap((label) => {
    const members = options.filter(({group}) => group === label).map(element);
    return label ? h("optgroup", {label}, members) : members;
  });
}

// The choices of one drawing. A control stays in the page from one drawing to the next, and so keeps focus and typing.
class Chooser {
  #form = document.getElementById("filters");
  #labels = [];
  #notices = [];

  // Options are names, or {value, alias, text, group, isMuted}. Returns the chosen value, or null where there is no option.
  menu(name, title, given, {initial, resets, isShown = true} = {}) {
    const options = given.map((option) => (typeof option === "string" ? {value: option} : option));
    const find = (wanted) => wanted && options.find(({value, alias}) => [value, alias].includes(wanted));
    const wanted = asked().get(name) || null;
    const chosen = find(wanted) ?? find(initial) ?? options[0];
    if (!chosen) return null;
    if (wanted && !find(wanted)) {
      this.refuse(name, `${title}: there is no “${wanted}” here, so ${chosen.text ?? chosen.value} is shown.`);
    }
    if (isShown) {
      const select = this.#field(".menus", name, title, () => h("select", {name, onchange: () => askFrom(select, resets)}));
      const listed = JSON.stringify(options);
      if (select.listed !== listed) select.replaceChildren(...optionElements(options));
      select.listed = listed;
      if (select.value !== chosen.value) select.value = chosen.value;
    }
    return chosen.value;
  }

  // The same for things that have a `name`. Returns the chosen thing.
  named(name, title, items, {text, ...more} = {}) {
    const value = this.menu(name, title, items.map((item) => ({value: item.name, text: text?.(item)})), more);
    return items.find((item) => item.name === value) ?? null;
  }

  experiment(experiments) {
    // Another experiment has prices and tools of its own.
    const more = {isShown: experiments.length > 1, resets: ["cpu_hour", "gpu_hour", "expand", "expand_all"]};
    return this.named("experiment", "Experiment", experiments, more);
  }

  // A number of 0 or more. It takes effect as it is typed, so that leaving the field redraws nothing under the pointer.
  amount(name, title, initial) {
    const wanted = asked().get(name)?.trim() || null;
    const isSound = wanted !== null && Number.isFinite(Number(wanted)) && Number(wanted) >= 0;
    if (wanted !== null && !isSound) {
      this.refuse(name, `${title}: “${wanted}” is not a number of 0 or more, so ${initial} is used.`);
    }
    const amount = isSound ? Number(wanted) : initial;
    const input = this.#field(".amounts", name, title, () =>
      h("input", {name, type: "number", min: 0, step: "any", oninput: () => askFrom(input)}));
    input.placeholder = initial;
    if (typedInto !== input) input.value = amount;
    return amount;
  }

  // Those of `known` that the address lists under this name. It has no control: the page calls `ask`.
  several(name, title, known) {
    const wanted = asked().getAll(name);
    const [found, unknown] = [true, false].map((isKnown) => wanted.filter((value) => known.includes(value) === isKnown));
    if (unknown.length) this.refuse(name, `${title}: there is no “${unknown.join("” or “")}” here.`, found);
    return found;
  }

  // Says that the address asks for something that is not shown. Another page or view may still have it, so it stays.
  refuse(name, text, mended = null) {
    this.#notices.push(h("p.notice", {}, text, " ",
      h("button.link", {onclick: () => ask({[name]: mended}, {isAmendment: true})}, "Dismiss")));
  }

  #field(place, name, title, make) {
    let label = this.#form.elements[name]?.parentElement;
    if (!label) {
      label = h(`label.${name}`, {}, h("span", {}), make());
      const row = this.#form.querySelector(place);
      const previous = this.#labels.findLast((other) => other.parentElement === row);
      row.insertBefore(label, previous ? previous.nextSibling : row.firstChild);
    }
    label.firstChild.textContent = title;
    this.#labels.push(label);
    return label.lastChild;
  }

  finish() {
    for (const label of this.#form.querySelectorAll("label")) if (!this.#labels.includes(label)) label.remove();
    document.getElementById("notices").replaceChildren(...this.#notices);
  }
}

// Draws now and whenever the address changes, one drawing at a time. An element with a `data-key` keeps the focus.
function followAddress(draw) {
  const view = document.getElementById("view");
  document.getElementById("filters").onsubmit = (event) => event.preventDefault();
  const update = async () => {
    const address = location.hash;
    if (view.dataset.address === address) return;
    const {key} = document.activeElement.dataset;
    const choose = new Chooser();
    view.ariaBusy = true;
    try {
      await draw(choose, view);
    } catch (error) {
      view.replaceChildren(h("p.notice", {role: "alert"}, error.message));
      throw error;
    } finally {
      choose.finish();
      if (key && document.activeElement === document.body) {
        view.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({preventScroll: true});
      }
      carryAddress();
      view.dataset.address = address;
      view.ariaBusy = false;
    }
  };
  let drawing = update();
  addEventListener("hashchange", () => (drawing = drawing.then(update, update)));
}

// A link that has choices of its own is marked `data-fixed`.
function carryAddress() {
  for (const link of document.querySelectorAll("a[href*='.html']:not([href*='//'], [data-fixed])")) {
    link.setAttribute("href", link.getAttribute("href").split("#")[0] + location.hash);
  }
}

addEventListener("DOMContentLoaded", carryAddress);
addEventListener("hashchange", carryAddress);
