/**
 * The edits from one text to the next: triples of UTF-8 bytes to keep, bytes to drop and text to insert.
 *
 * Both texts are walked once, side by side. Where they differ, either a value was replaced, and the walk goes on
 * at the next comma of each, or something was inserted or removed, and what follows in one is found further on
 * in the other. A wrong guess makes the edits longer, and never wrong.
 */
export type Edits = (number | string)[];
/** Neither text may hold a lone surrogate, and `JSON.stringify` gives none. Cuts fall between characters. */
export declare function editsBetween(old: string, next: string): Edits;
export declare function edited(old: string, edits: Edits): string;
