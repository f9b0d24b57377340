// A JSON value as a tree. A branch is read when it is opened, so the size of the whole does not matter.

import { h } from "./dom.js";
import { count, plural } from "./format.js";
import { endOf, isContainer, member, offsets } from "./json.js";
import { clipped } from "./widgets.js";

/** @import { Child } from "./dom.js" */

// More members than this are grouped into ranges, and more ranges than this into ranges of ranges.
const ROWS = 100;
const GLIMPSE = 160;

/** @param {string} text @param {number} at */
export function tree(text, at = 0) {
  return h("div", { class: "tree" }, isContainer(text, at) ? contents(text, at) : glimpse(text, at));
}

/** A scalar as it is spelled, or the start of a container. @param {string} text @param {number} at */
export function glimpse(text, at) {
  const end = endOf(text, at);
  if (isContainer(text, at))
    return h("span", { class: "glimpse" }, text.slice(at, Math.min(end, at + GLIMPSE)));
  return h("span", { class: text[at] === '"' ? "string" : "literal" }, clipped(text.slice(at, end)));
}

/** @param {string} text @param {number} at */
function contents(text, at) {
  const all = offsets(text, at);

  /** @param {number} from @param {number} to @returns {Child} */
  function range(from, to) {
    let step = 1;
    while ((to - from) / step > ROWS) step *= ROWS;
    return Array.from({ length: Math.ceil((to - from) / step) }, (_, number) => {
      const first = from + number * step;
      if (step === 1) return row(text, member(text, at, all[first], first));
      const end = Math.min(first + step, to);
      return branch(h("span", { class: "muted" }, `${count(first)} … ${count(end - 1)}`), () =>
        range(first, end),
      );
    });
  }

  return all.length ? range(0, all.length) : h("div", { class: "leaf muted" }, "empty");
}

/** @param {string} text @param {{ key: string, start: number }} member */
function row(text, { key, start }) {
  const name = h("span", { class: "key" }, key === "" ? '""' : clipped(key));
  if (!isContainer(text, start)) return h("div", { class: "leaf" }, name, glimpse(text, start));
  const size = plural(offsets(text, start).length, text[start] === "[" ? "element" : "key");
  return branch([name, h("span", { class: "size" }, size), glimpse(text, start)], () =>
    contents(text, start),
  );
}

/** @param {Child} label @param {() => Child} inside */
function branch(label, inside) {
  const details = h("details", {}, h("summary", {}, label));
  details.addEventListener("toggle", () => details.append(h("div", { class: "inside" }, inside())), {
    once: true,
  });
  return details;
}
