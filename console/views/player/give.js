// The form for an ops grant.

import { Problem, call } from "../../lib/api.js";
import { caution, confirm, writeButton } from "../../lib/confirm.js";
import { form, input, labelled, refuseAt } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { Intent } from "../../lib/intent.js";
import { card, clipped, code, failure } from "../../lib/widgets.js";
import { changes } from "./effects.js";
import { describeRow, readGift } from "./gift.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Preview } from "./effects.js" */
/** @import { Catalog, Gift } from "./gift.js" */

const MOST = Number.MAX_SAFE_INTEGER;

/** @param {Player} player */
export function giveForm(player) {
  const [choices, currencies] = [h("datalist", { id: "catalog" }), h("datalist", { id: "currencies" })];
  /** By the field that a refusal names. */
  const inputs = {
    items: input({
      list: "catalog",
      maxlength: 200,
      placeholder: "Id or name",
      onfocus: suggest,
      oninput: suggest,
    }),
    copies: whole(1, 1000, { value: 1, required: true }),
    currency: input({ list: "currencies", maxlength: 64, onfocus: suggest }),
    amount: whole(-MOST, MOST, {
      placeholder: "− to debit",
      "data-rule": "Give a whole number of up to 15 digits.",
    }),
    extra: input({ maxlength: 65_536, placeholder: '{"xp": 100}', class: "mono" }),
    expires_in: whole(1, 3650, { placeholder: "never" }),
  };
  const outcome = h("div");
  const review = writeButton("Review grant", () => {}, "primary");
  review.type = "submit";
  let isChecking = false;

  async function suggest() {
    const search = inputs.items.value;
    // Suggestions are a convenience. If the server is away, the review says so.
    const found = await catalog(search).catch(() => null);
    if (!found || search !== inputs.items.value) return;
    const held = Object.keys(player.balances).filter((name) => player.balances[name] > 0);
    fill(
      choices,
      found.items.map((row) => h("option", { value: row.id }, describeRow(row))),
    );
    fill(
      currencies,
      [...new Set([...found.currencies, ...held])].map((value) => h("option", { value })),
    );
  }

  /** The dialog opens only for a grant that the server would make, so that a refusal is shown at its field. */
  async function submit() {
    if (isChecking) return;
    isChecking = true;
    fill(outcome);
    try {
      const typed = Object.fromEntries(
        Object.entries(inputs).map(([name, { value }]) => [name, value.trim()]),
      );
      const gift = readGift(typed, await catalog(typed.items), player.balances);
      await new Intent("grants", player.target, "gid").preview(gift.fields);
      if (outcome.isConnected) give(player, gift);
    } catch (error) {
      const field = Object.entries(inputs).find(([name]) => error instanceof Problem && error.field === name);
      if (field && error instanceof Error) refuseAt(field[1], error.message);
      else fill(outcome, failure(error));
    }
    isChecking = false;
  }

  const controls = h(
    "fieldset",
    { class: "give", disabled: review.disabled },
    [labelled("Item", inputs.items), labelled("Copies", inputs.copies)],
    [labelled("Currency", inputs.currency), labelled("Amount", inputs.amount)],
    [labelled("Extra, as JSON", inputs.extra), labelled("Expires in days", inputs.expires_in), review],
  );
  return card("Give", {}, form(submit, controls, choices, currencies), outcome);
}

/** @param {number} min @param {number} max @param {import("../../lib/dom.js").Attributes} attributes */
function whole(min, max, attributes) {
  return input({
    type: "number",
    min,
    max,
    "data-rule": `Give a whole number from ${min} to ${max}.`,
    ...attributes,
  });
}

/** @param {Player} player @param {Gift} gift */
function give(player, { fields, row, newCurrency, days }) {
  confirm({
    title: "Make this grant?",
    about: player,
    door: "grants",
    idField: "gid",
    fields: () => fields,
    describe: (/** @type {Preview<{ grant: { seq: number } }>} */ { effects }) => [
      newCurrency &&
        caution(
          "It is spelled as the game expects",
          `The game names no currency “${newCurrency}”, and the player holds none. It would stay in the ledger for ever.`,
        ),
      changes(
        effects,
        row && `The item is ${describeRow(row)}.`,
        fields.extra && [
          "The game is handed ",
          code(clipped(fields.extra.text)),
          ", which a revoke cannot undo.",
        ],
        days
          ? `The offer ends after ${plural(days, "day")}. Currency stays credited.`
          : "The offer does not expire.",
      ),
    ],
    verb: "Grant",
    danger: Object.values(fields.currency ?? {}).some((amount) => amount < 0),
    done: ({ grant }) => `Grant ${grant.seq} is on its way.`,
  });
}

/** @param {string} search @returns {Promise<Catalog>} */
const catalog = (search) => call("catalog", { search });
