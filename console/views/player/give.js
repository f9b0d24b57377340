// The form for an ops grant.

import { call, writeOnce } from "../../lib/api.js";
import { confirm, consequences, writeButton } from "../../lib/confirm.js";
import { form, input, labelled } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { count, plural, signed } from "../../lib/format.js";
import { Raw } from "../../lib/json.js";
import { overviewOf } from "../../lib/player.js";
import { card, clipped, code, failure } from "../../lib/widgets.js";

/** @import { Player } from "../../lib/player.js" */
/** @typedef {{ id: string, name: string, lane: string, tier: number, grade: string }} Row */
/** @typedef {{ id: string, copies: number, currency: string, amount: number, extra: string, days: number }} Gift */

const MOST = Number.MAX_SAFE_INTEGER;

/** @param {Player} player */
export function giveForm(player) {
  const choices = h("datalist", { id: "catalog" });
  const item = input({
    list: "catalog",
    maxlength: 200,
    placeholder: "Id or name",
    onfocus: suggest,
    oninput: suggest,
  });
  const copies = input({ type: "number", min: 1, max: 1000, value: 1, required: true });
  const currency = input({ list: "currencies", maxlength: 64 });
  const amount = input({ type: "number", min: -MOST, max: MOST, placeholder: "− to debit" });
  const extra = input({ maxlength: 65_536, placeholder: '{"xp": 100}', class: "mono" });
  const days = input({ type: "number", min: 1, max: 3650, placeholder: "never" });
  const outcome = h("div");
  const review = writeButton("Review grant", () => {}, "primary");
  review.type = "submit";

  async function suggest() {
    const search = item.value;
    // Suggestions are a convenience. If the server is away, the review says so.
    const rows = await catalog(search).catch(() => []);
    if (search === item.value)
      fill(
        choices,
        rows.map((row) => h("option", { value: row.id }, describe(row))),
      );
  }

  function submit() {
    const gift = {
      id: item.value.trim(),
      copies: Number(copies.value),
      currency: currency.value.trim(),
      amount: Number(amount.value),
      extra: extra.value.trim(),
      days: Number(days.value),
    };
    const fault = faultIn(gift);
    fill(outcome, fault && failure(fault));
    if (!fault) give(player, gift);
  }

  const controls = h(
    "fieldset",
    { class: "give", disabled: review.disabled },
    [
      labelled("Item", item),
      labelled("Copies", copies),
      labelled("Currency", currency),
      labelled("Amount", amount),
    ],
    [labelled("Extra, as JSON", extra), labelled("Expires in days", days), review],
  );
  const held = h(
    "datalist",
    { id: "currencies" },
    Object.keys(player.balances).map((value) => h("option", { value })),
  );
  return card("Give", {}, form(submit, controls, choices, held), outcome);
}

/** @param {Gift} gift */
function faultIn({ id, currency, amount, extra }) {
  if (!currency !== !amount) return "A currency needs both a name and an amount.";
  if (!id && !currency && !extra) return "Give an item, a currency or an extra.";
  try {
    JSON.parse(extra || "{}");
  } catch {
    return "The extra is not valid JSON.";
  }
  return extra && extra[0] !== "{" ? "The extra must be a JSON object." : null;
}

/** @param {Player} player @param {Gift} gift */
function give(player, { id, copies, currency, amount, extra, days }) {
  /** @type {Row | undefined} */
  let row;

  async function preview() {
    if (id) {
      const rows = await catalog(id);
      const named = rows.filter((each) => each.name.toLowerCase() === id.toLowerCase());
      row = rows.find((each) => each.id === id) ?? (named.length === 1 ? named[0] : undefined);
      if (!row) throw new Error(`No single item has the id or name “${id}”. Pick one from the list.`);
    }
    const balance = new Map(Object.entries((await overviewOf(player.target)).balances)).get(currency);
    const after = (balance ?? 0) + amount;
    if (after < 0)
      throw new Error(`That takes ${count(-amount)} ${currency}, and the balance is ${count(balance ?? 0)}.`);
    return consequences(
      row && `The player is offered ${copies} × ${describe(row)}.`,
      currency &&
        `${signed(amount)} ${currency}, at once: the balance goes from ${count(balance ?? 0)} to ${count(after)}.`,
      currency &&
        balance === undefined &&
        h("strong", {}, `This player has never held “${currency}”. Check the spelling.`),
      extra && ["The game is handed ", code(clipped(extra)), ", which a revoke cannot undo."],
      days
        ? `The offer ends after ${plural(days, "day")}. Currency stays credited.`
        : "The offer does not expire.",
    );
  }

  async function send() {
    const fields = {
      items: row && Array(copies).fill({ id: row.id }),
      currency: currency ? { [currency]: amount } : undefined,
      extra: extra ? new Raw(extra) : undefined,
      expires_in: days ? days * 86_400 : undefined,
    };
    /** @type {{ grant: { seq: number }, replayed: boolean }} */
    const answer = await writeOnce("grants", player.target, fields, "gid");
    return { ...answer, message: `Grant ${answer.grant.seq} is on its way.` };
  }

  confirm({ title: "Make this grant?", player, preview, verb: "Grant", danger: amount < 0, send });
}

/** @param {string} search */
async function catalog(search) {
  /** @type {{ items: Row[] }} */
  const { items } = await call("catalog", { search });
  return items;
}

/** @param {Row} row */
const describe = (row) => `${row.name} (${row.grade} ${row.lane}, tier ${row.tier})`;
