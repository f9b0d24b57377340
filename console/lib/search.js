// Finds things in a save's text, without parsing it.

import { endOf, isContainer, member, offsets, skip, unquote } from "./json.js";

/** @typedef {{ path: string[], start: number }} Place */

/**
 * Each value whose key or text holds `wanted`, in any case. One pass, which stops while nobody asks for more.
 * @param {string} text @param {string} wanted @returns {Generator<Place, void>}
 */
export function* matches(text, wanted) {
  wanted = wanted.toLowerCase();
  /** The key in each open container; in an array, the index. @type {(string | number)[]} */
  const path = [""];
  for (let at = skip(text, 1); path.length > 0; at = skip(text, at)) {
    if (text[at] === "}" || text[at] === "]") {
      path.pop();
      at++;
      continue;
    }
    let key = path[path.length - 1];
    if (typeof key === "number") key++;
    else {
      const end = endOf(text, at);
      key = unquote(text.slice(at, end));
      at = skip(text, end);
    }
    path[path.length - 1] = key;
    const opens = isContainer(text, at);
    const end = opens ? at + 1 : endOf(text, at);
    const value = opens ? "" : text[at] === '"' ? unquote(text.slice(at, end)) : text.slice(at, end);
    if (
      value.toLowerCase().includes(wanted) ||
      (typeof key === "string" && key.toLowerCase().includes(wanted))
    ) {
      yield { path: path.map(String), start: at };
    }
    if (opens) path.push(text[at] === "[" ? -1 : "");
    at = end;
  }
}

/** Where the value at `path` starts, or null. @param {string} text @param {string[]} path */
export function locate(text, path) {
  let at = 0;
  for (const key of path) {
    if (!isContainer(text, at)) return null;
    const container = at;
    const all = offsets(text, container);
    const index = all.findLastIndex((offset, each) => member(text, container, offset, each).key === key);
    if (index < 0) return null;
    at = member(text, container, all[index], index).start;
  }
  return at;
}

/** RFC 6901. @param {string[]} path */
export function toPointer(path) {
  return path.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** @param {string} pointer */
export function fromPointer(pointer) {
  const [, ...keys] = pointer.split("/");
  return keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}
