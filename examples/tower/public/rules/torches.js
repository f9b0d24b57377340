// The live duel. Two players take turns to put out one to three torches, and whoever puts out the last wins.
// The server relays turns without reading them, so each client works out the result for itself.

/** @import { MatchState } from "/sdk/grantlane.js" */

export const MOST = 3;

/** @param {MatchState} match */
export function standingOf({ seed, turns }) {
  let left = 9 + (parseInt(seed[0], 16) % 6);
  let toMove = parseInt(seed[1], 16) % 2;
  for (const { side, data } of turns) {
    const { count } = data;
    // A turn that breaks the rules counts for nothing.
    if (side !== toMove || !Number.isInteger(count)) continue;
    if (Number(count) < 1 || Number(count) > Math.min(MOST, left)) continue;
    left -= Number(count);
    toMove = 1 - toMove;
  }
  return { left, toMove, winner: left === 0 ? 1 - toMove : null };
}

/**
 * What this player should report now, if anything. One who is out of time says nothing, and loses by that.
 * @param {MatchState} match
 */
export function dueReport(match) {
  const { winner, toMove } = standingOf(match);
  if (match.report || match.settled) return null;
  if (winner !== null) return winner === match.side ? "win" : "loss";
  const isFalseClaim = match.opponent_report && toMove !== match.side;
  return match.opponent_report === "loss" || isFalseClaim ? "win" : null;
}
