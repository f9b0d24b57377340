// The server's built-in engine, for playing a replay back. It follows docs/reference/arena.md step by step, so the same
// teams, seed and actions give the same events.

/** @import { Replay, Team } from "/sdk/grantlane.js" */

/** @typedef {"attacker" | "defender"} SideName */
/** @typedef {{turn: number, side: SideName, unit: number, move: string, target?: number, damage?: number, health?: number}} Move */
/** @typedef {{place: number, health: number, attack: number, defence: number, speed: number, hasUltimate: boolean}} Fighter */
/** @typedef {{name: SideName, units: Fighter[], ultimateTurn: number, support: string[], target: unknown}} Side */

/** @param {string} seed */
function diceOf(seed) {
  let [a, b, c, count] = [0, 8, 16, 24].map((at) => parseInt(seed.slice(at, at + 8), 16));
  return (/** @type {number} */ limit) => {
    const drawn = (a + b + count) >>> 0;
    count = (count + 1) >>> 0;
    [a, b, c] = [(b ^ (b >>> 9)) >>> 0, (c + (c << 3)) >>> 0, (((c << 21) | (c >>> 11)) + drawn) >>> 0];
    return drawn % limit;
  };
}

/**
 * @param {SideName} name
 * @param {Team} team
 * @returns {Side}
 */
function sideOf(name, { units, tactics: { ultimate, first, target } }) {
  return {
    name,
    units: units.map(({ stats: { health, attack, defence, speed } }, place) => ({
      place,
      health: Math.max(health, 1),
      attack,
      defence,
      speed,
      hasUltimate: true,
    })),
    ultimateTurn: ultimate === "never" ? 0 : ultimate === 1 || ultimate === 2 ? ultimate : 3,
    support: first === "debuffs" ? ["debuff", "buff"] : ["buff", "debuff"],
    target,
  };
}

/** @param {Side} side */
const standing = (side) => side.units.filter((unit) => unit.health > 0);

/**
 * @param {Side} side
 * @param {Fighter} unit
 * @param {Side} enemy
 * @param {number} turn
 */
function byTactics(side, unit, enemy, turn) {
  const unleashes = unit.hasUltimate && turn === side.ultimateTurn;
  if (side.support.length > 0 && !unleashes) return { move: side.support[0] };
  /** @type {(one: Fighter, other: Fighter) => number} */
  const order = (one, other) =>
    side.target === "first"
      ? 0
      : side.target === "strongest"
        ? other.attack - one.attack
        : one.health - other.health;
  return { move: unleashes ? "ultimate" : "attack", target: standing(enemy).sort(order)[0].place };
}

/**
 * An attack that was abandoned has no winner of its own.
 * @param {Replay} replay
 * @returns {{events: Move[], winner: SideName | null}}
 */
export function playBack(replay) {
  const [ours, theirs] = [sideOf("attacker", replay.attacker), sideOf("defender", replay.defender)];
  const below = diceOf(replay.seed);
  const order = (below(2) ? [ours, theirs] : [theirs, ours])
    .flatMap((side) => side.units.map((unit) => ({ side, unit })))
    .sort((one, other) => other.unit.speed - one.unit.speed || one.unit.place - other.unit.place);
  const actions = /** @type {{move: string, target?: number}[]} */ ([...replay.actions]);
  const percent = (/** @type {number} */ value, /** @type {number} */ share) =>
    Math.floor((value * share) / 100);
  /** @type {Move[]} */
  const events = [];
  for (let turn = 1; turn <= replay.turns; turn++) {
    for (const { side, unit } of order) {
      if (unit.health === 0) continue;
      const enemy = side === ours ? theirs : ours;
      const chosen = side === ours ? actions.shift() : undefined;
      if (side === ours && !chosen && !replay.autoplay) return { events, winner: null };
      const { move, target = standing(enemy)[0].place } = chosen ?? byTactics(side, unit, enemy, turn);
      const event = { turn, side: side.name, unit: unit.place, move };
      if (side.support.includes(move)) {
        side.support = side.support.filter((each) => each !== move);
        events.push(event);
        continue;
      }
      const struck = enemy.units[target];
      let damage = percent(unit.attack, 85 + below(31));
      if (move === "ultimate") [damage, unit.hasUltimate] = [percent(damage, 220), false];
      if (!side.support.includes("buff")) damage = percent(damage, 135);
      if (!enemy.support.includes("debuff")) damage = percent(damage, 75);
      damage = Math.max(damage - struck.defence, 1);
      struck.health = Math.max(struck.health - damage, 0);
      events.push({ ...event, target, damage, health: struck.health });
      if (standing(enemy).length === 0) return { events, winner: side.name };
    }
  }
  return { events, winner: "defender" };
}
