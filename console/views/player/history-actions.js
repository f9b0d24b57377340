import { writeOnce } from "../../lib/api.js";
import { confirm, consequences } from "../../lib/confirm.js";
import { input, labelled } from "../../lib/controls.js";
import { utc } from "../../lib/format.js";
import { compare, diff, reversed } from "./diff.js";
import { nameOf, which } from "./versions.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Listed } from "./history.js" */
/** @import { Dated, Named } from "./versions.js" */

/** @param {Player} player @param {Dated} version */
export function rollBack(player, version) {
  confirm({
    title: `Roll back to “${nameOf(version)}”?`,
    player,
    preview: async () => [
      consequences(
        `The save becomes that of ${utc(version.saved_at)} UTC. The one it replaces goes to history, so this can be undone.`,
        "Items that have died since stay dead, even if they show below. The wallet does not change.",
        "Grants that this version had not acked are offered again.",
        "A game that is open stops saving until the player opens the save again.",
      ),
      await diff(reversed(await compare(player, version)), "Now", "After the rollback"),
    ],
    verb: "Roll back",
    danger: true,
    async send() {
      /** @type {{ ver: number, replayed: boolean }} */
      const answer = await writeOnce("rollback", player.target, which(version));
      return { ...answer, message: `Rolled back. The save is now version ${answer.ver}.` };
    },
  });
}

/** With no version, the current save. @param {Player} player @param {Named} [version] */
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
      ...(await writeOnce("pin", player.target, { ...(version && which(version)), note: note.value })),
      message: "Pinned.",
    }),
  });
}

/** @param {Player} player @param {Listed} version */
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
