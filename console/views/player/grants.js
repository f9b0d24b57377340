import { call, writeOnce } from "../../lib/api.js";
import { confirm, consequences, writeButton } from "../../lib/confirm.js";
import { input, textFilter } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { amounts, count, plural } from "../../lib/format.js";
import { overviewOf } from "../../lib/player.js";
import { PAGE, pagedTable } from "../../lib/table.js";
import { card, code, time, twoLines } from "../../lib/widgets.js";
import { giveForm } from "./give.js";
import { grantContents, grantState } from "./grant-text.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Source } from "../../lib/table.js" */
/** @typedef {import("./grant-text.js").Grant & { minted_at: string, expires_at: string | null }} Grant */

const IRREVOCABLE = ["payment", "correction", "redelivery"];

/** @param {{ query: URLSearchParams, player: Player }} context */
export default async function ({ query, player }) {
  const source = query.get("source");
  /** @type {Source<Grant>} */
  async function page(shown) {
    /** @type {{ grants: Grant[], more: boolean }} */
    const { grants, more } = await call("grants", {
      ...player.target,
      source,
      before: shown.at(-1)?.seq,
      limit: PAGE,
    });
    return { rows: grants, more };
  }
  /** @param {Grant} grant */
  const canRevoke = (grant) => grant.state !== "revoked" && !IRREVOCABLE.includes(grant.source);
  return [
    giveForm(player),
    card(
      "Grants",
      {
        about: "A grant is pending until the stored save acks it.",
        tools: textFilter("Source, such as ops", "source", source),
      },
      await pagedTable(
        [
          ["Seq", (grant) => grant.seq, "number"],
          [
            "Minted (UTC)",
            (grant) =>
              twoLines(time(grant.minted_at), grant.expires_at && ["expires ", time(grant.expires_at)]),
          ],
          ["Source", (grant) => h("span", { title: grant.gid }, grant.source)],
          ["Gives", (grant) => grantContents(player, grant), "wide"],
          ["State", grantState],
          [
            "Actions",
            (grant) => canRevoke(grant) && writeButton("Revoke", () => revoke(player, grant), "danger"),
            "actions",
          ],
        ],
        page,
        source ? "No grant has that source." : "This realm has had no grant.",
      ),
    ),
  ];
}

/** @param {Player} player @param {Grant} grant */
function revoke(player, grant) {
  const keep = input({ type: "checkbox" });
  const credited = Object.entries(grant.currency).filter(([, amount]) => amount > 0);
  const debited = Object.entries(grant.currency).filter(([, amount]) => amount < 0);
  const moved = credited.length + debited.length > 0;

  async function preview() {
    const balances = new Map(Object.entries((await overviewOf(player.target)).balances));
    return [
      consequences(
        ["The grant ", code(grant.gid), " closes for good."],
        ...grant.items.map((item) => [
          `${item.name ?? "The item"} `,
          code(item.uid),
          " dies, and leaves the save if it is there.",
        ]),
        grant.unlisted > 0 && `The same goes for ${plural(grant.unlisted, "more item")}.`,
        ...credited.map(([name, amount]) => {
          const balance = balances.get(name) ?? 0;
          return `${count(Math.min(amount, balance))} of its ${count(amount)} ${name} is taken back, from a balance of ${count(balance)}.`;
        }),
        ...debited.map(([name, amount]) => `The ${count(-amount)} ${name} that it took is given back, once.`),
        grant.state === "closed" &&
          moved &&
          "The realm was reset since, so that holds only for an account-wide currency.",
        "No shop price is refunded, and an extra that the game has applied stays applied.",
      ),
      moved &&
        h(
          "label",
          { class: "check" },
          keep,
          debited.length > 0 ? "Leave the balances as they are" : "Let the player keep the currency",
        ),
    ];
  }

  async function send() {
    /** @type {{ killed: string[], taken: Record<string, number>, shortfall: Record<string, number>, returned?: Record<string, number>, replayed: boolean }} */
    const answer = await writeOnce("revoke", player.target, { seq: grant.seq, keep_currency: keep.checked });
    const [taken, spent] = [amounts(answer.taken, count), amounts(answer.shortfall, count)];
    const parts = [
      `${plural(answer.killed.length, "item")} died`,
      taken && `${taken} taken back`,
      spent && `${spent} already spent`,
      answer.returned && `${amounts(answer.returned, count)} given back`,
    ];
    return { ...answer, message: `Grant ${grant.seq} is revoked: ${parts.filter(Boolean).join("; ")}.` };
  }

  confirm({ title: `Revoke grant ${grant.seq}?`, player, preview, verb: "Revoke", danger: true, send });
}
