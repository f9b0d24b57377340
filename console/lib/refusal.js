// A door's refusal as a sentence for support, with the field that it is about.

import { count } from "./format.js";

// How a door names a field: "… - at `$.currency[...]`", "in `extra`: …" or "`until` must …".
const FIELD = /`\$\.(\w+)|^(?:in )?`(\w+)`/;

/** Details that are written for programmers. @type {[RegExp, (...found: string[]) => string, field?: string][]} */
const REWORDED = [
  [
    /matching regex '\^\[A-Za-z0-9_\.:-\]/,
    () => "Use only the letters A to Z, digits, dots, colons, dashes and underscores",
  ],
  [/Expected `str` matching regex/, () => "That has a character or a form that is not allowed here"],
  [/Expected `\w+` of length <= (\d+)/, (most) => `That is too long: the most is ${count(Number(most))}`],
  [/Expected `\w+` of length >= 1/, () => "This cannot be empty"],
  [/Expected `\w+` <= (\d+)/, (most) => `That is too much: the most is ${count(Number(most))}`],
  [/Expected `\w+` >= (-?\d+)/, (least) => `That is too little: the least is ${count(Number(least))}`],
  [/Expected `int/, () => "That must be a whole number"],
  [/Invalid UUID|is a UUID/, () => "That is not a whole account id. The Players page finds one by its start"],
  [/Invalid RFC3339/, () => "That is not a time"],
  [/^`until` (must .*)/, (rule) => `The end ${rule}`],
  [/^(?:in )?`extra`:? (.*)/, (fault) => (fault.startsWith("must") ? `The extra ${fault}` : fault)],
  [
    /^(\S+) is a premium currency/,
    (name) => `Only a payment can add ${name}, a premium currency`,
    "currency",
  ],
  [/^(this takes .*)/, (sentence) => sentence, "amount"],
  [/balance past/, () => "That would take the balance past the most that it can hold", "amount"],
  [/is held, or already on its way/, () => "The player holds this item, or it is already on its way"],
  [/is dead \((.*)\);/, (reason) => `This item is gone for good (${reason}). Give a new one instead`],
  [/no pinned version with the id/, () => "This version is not pinned any more"],
  [/^(there is no tile .*)/, (sentence) => sentence, "tile"],
];

/** @param {string} detail @returns {{ words: string, field: string | undefined }} */
export function inWords(detail) {
  const [pattern, reword, field] = REWORDED.find(([each]) => each.test(detail)) ?? [];
  const words = reword?.(...(pattern?.exec(detail)?.slice(1) ?? [])) ?? detail;
  return {
    words: `${words[0].toUpperCase()}${words.slice(1)}.`,
    field: field ?? FIELD.exec(detail)?.slice(1).find(Boolean),
  };
}
