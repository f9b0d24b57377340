// The server fights these, against snapshots of other players' parties. The game only asks and shows.

/** @import { Fight, Lobby, LogEntry, Replay } from "/sdk/grantlane.js" */
/** @import { Move, SideName } from "../rules/arena.js" */
/** @import { Bout } from "../ui/bout.js" */
import { art } from "../art/index.js";
import { game, redraw, secondsUntil } from "../game.js";
import { lane, perAccount } from "../lane.js";
import { read } from "../records.js";
import { playBack } from "../rules/arena.js";
import { drawBout, play, unitArt } from "../ui/bout.js";
import { Countdown } from "../ui/clock.js";
import { h } from "../ui/dom.js";
import { ago, button, card, counted, duration, empty, heading, nameOf, signed } from "../ui/parts.js";
import { moveButton, requestButton } from "../ui/requests.js";
import { tellUncredited } from "../ui/toasts.js";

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

/** @typedef {Bout & {fight?: Fight, verdict: string[]}} Showing */

const arena = perAccount(() => ({
  /** @type {Lobby | null} */
  lobby: null,
  /** @type {LogEntry[]} */
  defences: [],
  /** @type {Showing | null} */
  bout: null,
  clock: new Countdown(),
}));

/** @type {import("./index.js").Tab} */
export const tab = {
  name: "Arena",
  icon: "sword",
  draw,
  open: enter,
  look,
  resume,
  contest: () => arena().bout,
};

/** It makes the saved party the player's defence. */
function enter() {
  return read(async () => (arena().lobby = await lane.arena.enter()));
}

/** An attack that was left open is lost when its time runs out. */
async function resume() {
  const own = arena();
  const { open_fight: id } = (own.lobby = await lane.arena.lobby());
  if (id && !own.bout) show(await lane.arena.fight(id));
}

async function look() {
  const own = arena();
  const fight = own.bout?.fight;
  if (fight?.prompt && own.clock.seconds === 0) show(await lane.arena.fight(fight.fight));
  if (!own.bout) [{ defences: own.defences }] = await Promise.all([lane.arena.log(), resume()]);
}

/**
 * A fight that has ended is worked out again here, from its replay alone.
 * @param {Fight} fight
 * @param {SideName} side The player's own.
 */
function show(fight, side = "attacker") {
  const own = arena();
  const [mine, theirs] = [game.save.heroName, nameOf(fight.player)];
  const names =
    side === "attacker" ? { attacker: mine, defender: theirs } : { attacker: theirs, defender: mine };
  const { attacker, defender, rating_change: change } = fight;
  /** @type {Omit<Showing, "shown">} */
  const next = fight.replay
    ? { ...replayed(fight.replay, names), fight }
    : { attacker, defender, names, events: /** @type {Move[]} */ (fight.events), fight, verdict: [] };
  if (change !== null) next.verdict.push(` Rating ${signed(change)}.`);
  own.clock.set(fight, fight.seconds ?? 0);
  const old = own.bout?.fight?.fight === fight.fight ? own.bout : { shown: 0 };
  void play((own.bout = Object.assign(old, next)));
}

/**
 * @param {Replay} replay
 * @param {Bout["names"]} names
 */
function replayed(replay, names) {
  const { events, winner } = playBack(replay);
  const verdict = [names[winner ?? "attacker"], winner ? " wins." : " ran out of time."];
  return { attacker: replay.attacker.units, defender: replay.defender.units, names, events, verdict };
}

async function spar() {
  const result = await lane.battle("sparring");
  if (!result.replay) return tellUncredited(result);
  const names = { attacker: game.save.heroName, defender: "The trainers' team" };
  void play((arena().bout = { ...replayed(result.replay, names), shown: 0 }));
}

function draw() {
  const { bout, lobby, defences } = arena();
  if (bout) return [...drawBout(bout), ...controls(bout)];
  if (!lobby) return [empty("The arena opens when the server answers.")];
  const { record, tickets, next_ticket_at: next, week_ends_at, opponents } = lobby;
  const refill = next ? ` The next comes in ${duration(secondsUntil(next))}.` : "";
  const canAttack = tickets > 0 || (next !== null && secondsUntil(next) <= 0);
  return [
    heading(`Rating ${record.rating} · ${counted(tickets, "ticket")}`),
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
    ...defences.map(({ fight, at, player, winner }) =>
      card(
        {
          key: fight,
          picture: art("armor"),
          title: nameOf(player),
          note: `${winner === "defender" ? "You held" : "You fell"} · ${ago(at)}`,
        },
        requestButton(fight, "Watch", async () => show(await lane.arena.fight(fight), "defender")),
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

/** @param {Showing} playing */
function controls(playing) {
  const { fight, verdict, events } = playing;
  if (playing.shown < events.length)
    return [button("Skip", () => ((playing.shown = events.length), redraw()), { "data-key": "skip" })];
  const leave = () => ((arena().bout = null), redraw(), enter(), read(look));
  const [name, ...words] = verdict;
  if (!fight?.prompt)
    return [
      h("p", { class: "verdict" }, h("bdi", {}, name), words),
      button("Back", leave, { class: "primary" }),
    ];
  const { moves, targets } = /** @type {{moves: string[], targets: number[]}} */ (fight.prompt);
  /** @param {string} label @param {object | null} action */
  const act = (label, action) =>
    moveButton(label, async () =>
      show(await lane.arena.act(fight, action).catch(() => lane.arena.fight(fight.fight))),
    );
  const choices = moves.flatMap((move) =>
    move === "buff" || move === "debuff" || targets.length === 1
      ? act(MOVES[move], { move })
      : targets.map((target) => act(`${MOVES[move]} ${target + 1}`, { move, target })),
  );
  return [
    h("div", { class: "choices" }, choices, act("Auto", null)),
    h("p", { class: "turn" }, "Finish within ", arena().clock.draw(), " or it counts as a loss."),
  ];
}
