/** Reads an order as JSON from standard input, and prints a line of JSON for each history. See run.py. */

import { json } from "node:stream/consumers";
import { ALL_STEPS, play, shrink } from "./history.js";
import type { Address } from "./server.js";
import { EVENTS, INVARIANTS } from "./vocabulary.js";

interface Order extends Address {
  histories: { seed: number; steps: number[] | null }[];
  shrinks: boolean;
}

// While one history waits for the server, another can run.
const AT_ONCE = 3;

const order = (await json(process.stdin)) as Order;
const waiting = order.histories.values();

async function work(): Promise<void> {
  for (const { seed, steps: given } of waiting) {
    let steps = given ?? ALL_STEPS;
    let world = await play(order, seed, steps);
    if (order.shrinks && world.breaches.length) {
      steps = await shrink(order, seed, steps, world.breaches[0].invariant);
      world = await play(order, seed, steps);
    }
    const { breaches, counts, trace } = world;
    console.log(JSON.stringify({ seed, steps, breaches, counts, trace }));
  }
}

console.log(JSON.stringify({ invariants: INVARIANTS, events: EVENTS }));
await Promise.all(Array.from({ length: AT_ONCE }, work));
