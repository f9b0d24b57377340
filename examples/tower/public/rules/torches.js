// The live duel. Two players take turns to put out one to three torches, and whoever puts out the last wins.
// The server's rules.py judges it, and lets no illegal turn through. So this only counts.

/** @import { MatchState } from "/sdk/grantlane.js" */

export const MOST = 3;

/** @param {MatchState} match */
export const torchesLeft = ({ seed, turns }) =>
  turns.reduce((left, { data }) => left - Number(data.count), 9 + (parseInt(seed[0], 16) % 6));
