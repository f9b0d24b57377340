/** Parsing loses the spelling of numbers and strings, and the order of some keys. This finds the text again. */
/** The text of the object or array that the JSON object `text` has under `key`, which needs no escape. */
export declare function memberText(text: string, key: string): string | undefined;
