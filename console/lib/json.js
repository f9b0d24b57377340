// Reads JSON in place, by offsets into its text. JSON.parse would round a game's large numbers and reorder
// its keys, and would build all of a large save to show ten lines of it. The text must be valid JSON.

/** A JSON value as it was spelled. */
export class Raw {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /** An object's members. @returns {[string, Raw][]} */
  entries() {
    return offsets(this.text, 0).map((offset, index) => {
      const { key, start } = member(this.text, 0, offset, index);
      return [key, new Raw(this.text.slice(start, endOf(this.text, start)))];
    });
  }

  /** A string without its quotes, and anything else as spelled. */
  toString() {
    return this.text[0] === '"' ? unquote(this.text) : this.text;
  }
}

// The fields in which a door passes on an object of the game's own.
const OPAQUE = new Set(["data", "summary", "state", "extra", "content"]);

/** As JSON.parse, but the game's own objects stay Raw. @param {string} text @returns {unknown} */
export function parseAnswer(text, at = 0) {
  if (!isContainer(text, at)) return JSON.parse(text.slice(at, endOf(text, at)));
  const entries = offsets(text, at).map((offset, index) => {
    const { key, start } = member(text, at, offset, index);
    const isOpaque = OPAQUE.has(key) && text[start] === "{";
    return [key, isOpaque ? new Raw(text.slice(start, endOf(text, start))) : parseAnswer(text, start)];
  });
  return text[at] === "{" ? Object.fromEntries(entries) : entries.map(([, value]) => value);
}

/** As JSON.stringify, but a Raw field goes in as spelled. @param {Record<string, unknown>} fields */
export function encode(fields) {
  const members = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(
      ([key, value]) => `${JSON.stringify(key)}:${value instanceof Raw ? value.text : JSON.stringify(value)}`,
    );
  return `{${members.join(",")}}`;
}

/** @param {string} text @param {number} at */
export function isContainer(text, at) {
  return text[at] === "{" || text[at] === "[";
}

/** Where each member of the container at `at` begins. @param {string} text @param {number} at */
export function offsets(text, at) {
  const found = [];
  let next = skip(text, at + 1);
  while (next < text.length && text[next] !== "}" && text[next] !== "]") {
    found.push(next);
    if (text[at] === "{") next = skip(text, endOf(text, next));
    next = skip(text, endOf(text, next));
  }
  return found;
}

/**
 * A member's key, and where its value starts.
 * @param {string} text @param {number} container @param {number} offset @param {number} index
 */
export function member(text, container, offset, index) {
  if (text[container] === "[") return { key: String(index), start: offset };
  const end = endOf(text, offset);
  return { key: unquote(text.slice(offset, end)), start: skip(text, end) };
}

/** Just past the value that starts at `at`. @param {string} text @param {number} at */
export function endOf(text, at) {
  if (text[at] === '"') {
    while (++at < text.length && text[at] !== '"') if (text[at] === "\\") at++;
    return at + 1;
  }
  if (!isContainer(text, at)) {
    do at++;
    while (at < text.length && !",]} \n\r\t".includes(text[at]));
    return at;
  }
  let depth = 0;
  do {
    const character = text[at];
    if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    at = character === '"' ? endOf(text, at) : at + 1;
  } while (depth > 0 && at < text.length);
  return at;
}

/** Past white space, commas and colons. @param {string} text @param {number} at */
export function skip(text, at) {
  while (at < text.length && ",: \n\r\t".includes(text[at])) at++;
  return at;
}

/** @param {string} quoted @returns {string} */
export function unquote(quoted) {
  return quoted.includes("\\") ? JSON.parse(quoted) : quoted.slice(1, -1);
}
