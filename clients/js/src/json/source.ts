/** Parsing loses the spelling of numbers and strings, and the order of some keys. This finds the text again. */

const STRING_OR_BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]/g;

/** The text of the object or array that the JSON object `text` has under `key`, which needs no escape. */
export function memberText(text: string, key: string): string | undefined {
  let depth = 0;
  let last = "";
  let start = -1;
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACKET)) {
    if (token === "{" || token === "[") {
      if (depth++ === 1 && last === `"${key}"`) start = index;
    } else if (token === "}" || token === "]") {
      if (--depth === 1 && start >= 0) return text.slice(start, index + 1);
    }
    last = token;
  }
}
