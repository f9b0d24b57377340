// The server fights these, against snapshots of other players' parties. The game only asks and shows.

/** @import { Fight, Lobby, LogEntry, Replay } from "/sdk/grantlane.js" */
/** @import { Move } from "../rules/arena.js" */
/** @import { Bout } from "../ui/bout.js" */
import { art } from "../art/index.js";
import { game, redraw, secondsUntil } from "../game.js";
import { lane, read } from "../lane.js";
import { playBack } from "../rules/arena.js";
import { drawBout, play, unitArt } from "../ui/bout.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/effects.js";
import { button, card, duration, empty, heading, nameOf } from "../ui/parts.js";
import { requestButton } from "../ui/requests.js";

/** The server reads these from the save. */
const TACTICS = {
  ultimate: {
    3: "Ultimate on turn 3",
    1: "Ultimate on turn 1",
    2: "Ultimate on turn 2",
    never: "No ultimate",
  },
  first: { buffs: "Rally first", debuffs: "Hex first" },
  target: { weakest: "Hit the weakest", strongest: "Hit the strongest", first: "Hit the leader" },
};
const DEFAULTS = { ultimate: 3, first: "buffs", target: "weakest" };
/** @type {Record<string, string>} */
const MOVES = { attack: "Strike", ultimate: "Ultimate", buff: "Rally", debuff: "Hex" };

/** @type {Lobby | null} */
let lobby = null;
/** @type {LogEntry[]} */
let defences = [];
/** @type {(Bout & {fight?: Fight, verdict: string}) | null} */
let bout = null;

/** @type {import("./index.js").Tab} */
export const tab = { name: "Arena", icon: "sword", draw, open: enter };

function enter() {
  return read(async () => {
    lobby = await lane.arena.enter();
    ({ defences } = await lane.arena.log());
    if (lobby.open_fight && !bout) show(await lane.arena.fight(lobby.open_fight));
  });
}

/**
 * A fight that has ended is worked out again here, from its replay alone.
 * @param {Fight} fight
 */
function show(fight) {
  const shown = bout?.fight?.fight === fight.fight ? bout.shown : 0;
  const { attacker, defender, rating_change: change } = fight;
  bout = fight.replay
    ? { ...replayed(fight.replay), fight, shown }
    : { attacker, defender, events: /** @type {Move[]} */ (fight.events), fight, shown, verdict: "" };
  if (change !== null) bout.verdict += ` Rating ${change < 0 ? "−" : "+"}${Math.abs(change)}.`;
  void play(bout);
}

/** @param {Replay} replay */
function replayed(replay) {
  const { events, winner } = playBack(replay);
  const verdict = winner ? `The ${winner} wins.` : "The attacker gave up.";
  return { attacker: replay.attacker.units, defender: replay.defender.units, events, verdict, shown: 0 };
}

async function spar() {
  const { replay, reason } = await lane.battle("sparring");
  if (!replay) return toast(`The sparring partners are resting (${reason}).`, { bad: true });
  void play((bout = replayed(replay)));
}

function draw() {
  if (bout) return [...drawBout(bout), ...controls(bout)];
  if (!lobby) return [empty("The arena opens when the server answers.")];
  const { record, tickets, next_ticket_at: next, week_ends_at, opponents } = lobby;
  const refill = next ? ` The next comes in ${duration(Math.max(secondsUntil(next), 0))}.` : "";
  const canAttack = tickets > 0 || (next !== null && secondsUntil(next) <= 0);
  return [
    heading(`Rating ${record.rating} · ${tickets} tickets`),
    h("small", {}, `The week pays by rating in ${duration(secondsUntil(week_ends_at))}.${refill}`),
    h("div", { class: "choices" }, Object.entries(TACTICS).map(tacticButton)),
    ...opponents.map(({ offer, player, units }) => {
      const sum = (/** @type {string} */ stat) => units.reduce((total, unit) => total + unit.stats[stat], 0);
      const note = `${sum("attack")} attack · ${sum("health")} health`;
      /** @param {boolean} autoplay */
      const attack = (autoplay) => async () => show(await lane.arena.attack(offer, { autoplay }));
      return card(
        { key: player.account_id, picture: unitArt(units.at(-1) ?? units[0]), title: nameOf(player), note },
        requestButton("attack", "Attack", attack(true), { class: "primary", disabled: !canAttack }),
        requestButton("attack", "Lead", attack(false), { disabled: !canAttack, title: "Choose each move" }),
      );
    }),
    opponents.length === 0 &&
      empty("Nobody else is here today. Open the game in a private window to make a rival."),
    card(
      { key: "spar", picture: art("skeleton"), title: "Sparring", note: "No ticket, and a small drop" },
      requestButton("spar", "Spar", spar),
    ),
    defences.length > 0 && heading("Attacks on you"),
    ...defences.slice(0, 5).map(({ fight, player, winner }) =>
      card(
        {
          key: fight,
          picture: art("armor"),
          title: nameOf(player),
          note: winner === "defender" ? "You held" : "You fell",
        },
        requestButton(fight, "Watch", async () => show(await lane.arena.fight(fight))),
      ),
    ),
  ];
}

/** @param {[string, Record<string, string>]} setting */
function tacticButton([name, labels]) {
  /** @type {Record<string, string | number>} */
  const tactics = { ...DEFAULTS, ...game.save.tactics };
  const values = Object.keys(labels);
  const next = values[(values.indexOf(String(tactics[name])) + 1) % values.length];
  return requestButton("tactics", labels[tactics[name]], () => {
    game.save.tactics = { ...tactics, [name]: Number(next) || next };
    return enter();
  });
}

/** @param {NonNullable<typeof bout>} playing */
function controls(playing) {
  const { fight, verdict, events } = playing;
  if (playing.shown < events.length)
    return [button("Skip", () => ((playing.shown = events.length), redraw()))];
  const leave = () => ((bout = null), enter());
  if (!fight?.prompt)
    return [h("p", { class: "verdict" }, verdict), button("Back", leave, { class: "primary" })];
  const { moves, targets } = /** @type {{moves: string[], targets: number[]}} */ (fight.prompt);
  /** @param {string} label @param {object | null} action */
  const act = (label, action) =>
    requestButton("act", label, async () =>
      show(await lane.arena.act(fight, action).catch(() => lane.arena.fight(fight.fight))),
    );
  const choices = moves.flatMap((move) =>
    move === "buff" || move === "debuff" || targets.length === 1
      ? act(MOVES[move], { move })
      : targets.map((target) => act(`${MOVES[move]} ${target + 1}`, { move, target })),
  );
  return [
    h("div", { class: "choices" }, choices, act("Auto", null)),
    h("small", {}, "Leaving counts as a loss."),
  ];
}
