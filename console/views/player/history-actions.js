import { writeOnce } from "../../lib/api.js";
import { confirm, consequences } from "../../lib/confirm.js";
import { input, labelled } from "../../lib/controls.js";
import { utc } from "../../lib/format.js";
import { compare, diff, reversed } from "./diff.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Version } from "./history.js" */

/** A refused save never had a version: its `ver` is the one that it was based on. @param {{ ver: number, why?: string }} version */
export function nameOf({ ver, why }) {
  return why === "refused" ? `Refused save after ${ver}` : `Version ${ver}`;
}

/** @param {Player} player @param {Version} version */
export function rollBack(player, { id, ver, why, saved_at }) {
  confirm({
    title: `Roll back to “${nameOf({ ver, why })}”?`,
    player,
    preview: async () => [
      consequences(
        `The save becomes that of ${utc(saved_at)} UTC. The one it replaces goes to history, so this can be undone.`,
        "Items that have died since stay dead, even if they show below. The wallet does not change.",
        "Grants that this version had not acked are offered again.",
        "A game that is open stops saving until the player opens the save again.",
      ),
      await diff(reversed(await compare(player, id)), "Now", "After the rollback"),
    ],
    verb: "Roll back",
    danger: true,
    async send() {
      /** @type {{ ver: number, replayed: boolean }} */
      const answer = await writeOnce("rollback", player.target, { id });
      return { ...answer, message: `Rolled back. The save is now version ${answer.ver}.` };
    },
  });
}

/** With no version, the current save. @param {Player} player @param {Version} [version] */
export function pin(player, version) {
  const note = input({ maxlength: 200 });
  confirm({
    title: version ? `Pin “${nameOf(version)}”?` : "Pin the current save?",
    player,
    preview: () => [
      consequences("It stays in history until it is unpinned, even across a reset."),
      labelled("Note, which stays in the audit log for ever", note),
    ],
    verb: "Pin",
    send: async () => ({
      ...(await writeOnce("pin", player.target, { id: version?.id, note: note.value })),
      message: "Pinned.",
    }),
  });
}

/** @param {Player} player @param {Version} version */
export function unpin(player, { id, ver, why, pin }) {
  confirm({
    title: `Unpin “${nameOf({ ver, why })}”?`,
    player,
    preview: () =>
      consequences(
        pin && `It was pinned with the note: ${pin}`,
        "It may be deleted as soon as the next copy is kept.",
      ),
    verb: "Unpin",
    danger: true,
    send: async () => ({ ...(await writeOnce("unpin", player.target, { id })), message: "Unpinned." }),
  });
}
