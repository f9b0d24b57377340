// Inputs, and filters that live in the address so that a link keeps them.

import { h } from "./dom.js";
import { go, here } from "./route.js";

/** @import { Attributes, Child } from "./dom.js" */

/** @param {Attributes} attributes */
export function input(attributes) {
  return h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });
}

/** @param {string} label @param {Child} control */
export function labelled(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/** @param {[value: string, label: string][]} options @param {string} chosen @param {Attributes} attributes */
export function select(options, chosen, attributes = {}) {
  const each = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", attributes, each);
}

/**
 * The browser never submits it, so no field can reach a URL. A field that breaks its own rules says so under
 * itself, in the words of its `data-rule` if it has one.
 * @param {() => unknown} submit @param {Child[]} content
 */
export function form(submit, ...content) {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    clearFaults();
    const wrong = [...element.querySelectorAll("input")].find((each) => !each.checkValidity());
    if (wrong) refuseAt(wrong, wrong.dataset.rule ?? wrong.validationMessage);
    else submit();
  }

  function clearFaults() {
    element.querySelectorAll(".fault").forEach((each) => each.remove());
    element.querySelectorAll("[aria-invalid]").forEach((each) => each.removeAttribute("aria-invalid"));
  }

  const element = h("form", { novalidate: true, onsubmit, oninput: clearFaults }, content);
  return element;
}

/** Until its form is next changed or sent. @param {HTMLElement} field An input, or its label. @param {string} words */
export function refuseAt(field, words) {
  const control = field.querySelector("input") ?? field;
  control.setAttribute("aria-invalid", "true");
  control.closest("label")?.append(h("small", { class: "fault", role: "alert" }, words));
  control.focus();
}

/** @param {string} label @param {string} name @param {[string, string][]} options @param {string} chosen */
export function selectFilter(label, name, options, chosen) {
  const known = options.some(([value]) => value === chosen);
  const control = select(known ? options : [...options, [chosen, chosen]], chosen, {
    id: `filter-${name}`,
    "aria-label": label,
    onchange: () => go(here({ [name]: control.value })),
  });
  return control;
}

/** @param {string} label @param {string} name @param {string | null} value */
export function textFilter(label, name, value) {
  const control = input({
    id: `filter-${name}`,
    type: "search",
    "aria-label": label,
    placeholder: label,
    maxlength: 200,
    value,
  });
  return form(() => go(here({ [name]: control.value.trim() })), control, h("button", {}, "Filter"));
}

/** @param {string} label @param {string} name @param {[string, string][]} options @param {string} chosen */
export function switchFilter(label, name, options, chosen) {
  const links = options.map(([value, text]) =>
    h(
      "a",
      {
        id: `filter-${name}-${value}`,
        href: here({ [name]: value }),
        "aria-current": value === chosen && "true",
      },
      text,
    ),
  );
  return h("nav", { class: "switch", "aria-label": label }, links);
}
