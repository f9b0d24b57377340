import { confirm, consequences } from "../../lib/confirm.js";
import { input, labelled } from "../../lib/controls.js";
import { utc } from "../../lib/format.js";
import { diff } from "./diff.js";
import { changes, savedSince } from "./effects.js";
import { nameOf, which } from "./versions.js";

/** @import { Player } from "../../lib/player.js" */
/** @import { Preview } from "./effects.js" */
/** @import { Listed } from "./history.js" */
/** @import { Dated, Named } from "./versions.js" */

/** @param {Player} player @param {Dated} version */
export function rollBack(player, version) {
  confirm({
    title: `Roll back to “${nameOf(version)}”?`,
    about: player,
    door: "rollback",
    fields: () => which(version),
    describe: async (/** @type {Preview<{ ver: number }>} */ { effects }) => [
      savedSince(player, effects),
      changes(
        effects,
        `The save becomes that of ${utc(version.saved_at)} UTC, less any item that has died since. The wallet does not change.`,
        "The save that it replaces goes to history, so this can be undone.",
        "A game that is open stops saving until the player opens the save again.",
      ),
      effects.save && (await diff(effects.save, "Now", "After the rollback")),
    ],
    verb: "Roll back",
    danger: true,
    done: ({ ver }) => `Rolled back. The save is now version ${ver}.`,
  });
}

/** With no version, the current save. @param {Player} player @param {Named} [version] */
export function pin(player, version) {
  const note = input({ maxlength: 200 });
  confirm({
    title: version ? `Pin “${nameOf(version)}”?` : "Pin the current save?",
    about: player,
    door: "pin",
    inputs: { note: labelled("Note, which also goes to the audit log", note) },
    fields: () => ({ ...(version && which(version)), note: note.value }),
    describe: (/** @type {Preview<object>} */ { effects }) => [
      !version && savedSince(player, effects),
      consequences("It stays in history until it is unpinned, even across a reset."),
    ],
    verb: "Pin",
    done: () => "Pinned.",
  });
}

/** @param {Player} player @param {Listed} version */
export function unpin(player, { id, ver, why, pin }) {
  confirm({
    title: `Unpin “${nameOf({ ver, why })}”?`,
    about: player,
    door: "unpin",
    fields: () => ({ id }),
    describe: () =>
      consequences(
        pin && `It was pinned with the note: ${pin}`,
        "It may be deleted as soon as the next copy is kept.",
      ),
    verb: "Unpin",
    danger: true,
    done: () => "Unpinned.",
  });
}
