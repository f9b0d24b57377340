/** Finds what two lists have in common, by Myers's shortest edit script. */

// Time and memory grow with the square of the edits. Past this many, lists are compared place by place.
const MOST_EDITS = 1500;

/** Rising pairs of indexes at which the two lists hold the same string. */
export function align(old: string[], next: string[]): [number, number][] {
  // What only one side holds can never pair, and leaving it out makes a mass removal cost no edits.
  const shared = (list: string[], other: string[]) => {
    const held = new Set(other);
    return [...list.keys()].filter((index) => held.has(list[index]));
  };
  const left = shared(old, next);
  const right = shared(next, old);
  const pairs = commonRun(left.length, right.length, (x, y) => old[left[x]] === next[right[y]]);
  return pairs.map(([x, y]) => [left[x], right[y]]);
}

function commonRun(width: number, height: number, same: (x: number, y: number) => boolean) {
  // rounds[d][i] is the furthest x that d edits reach, on the diagonal x - y = 2i - d.
  const rounds: Int32Array[] = [];
  for (let edits = 0; edits <= MOST_EDITS; edits++) {
    const reach = new Int32Array(edits + 1);
    rounds.push(reach);
    for (let i = 0; i <= edits; i++) {
      let { x } = arrival(rounds[edits - 1], i);
      let y = x - (2 * i - edits);
      while (x < width && y < height && same(x, y)) {
        x++;
        y++;
      }
      reach[i] = x;
      if (x >= width && y >= height) return walkBack(rounds, i);
    }
  }
  return [];
}

/** The better way onto diagonal `i`: an insertion from its neighbour above, or a removal from the one below. */
function arrival(before: Int32Array | undefined, i: number): { x: number; from: number } {
  if (!before) return { x: 0, from: 0 };
  const inserts = i === 0 || (i < before.length && before[i - 1] < before[i]);
  return inserts ? { x: before[i], from: i } : { x: before[i - 1] + 1, from: i - 1 };
}

function walkBack(rounds: Int32Array[], last: number): [number, number][] {
  const pairs: [number, number][] = [];
  for (let edits = rounds.length - 1, i = last; edits >= 0; edits--) {
    const start = arrival(rounds[edits - 1], i);
    for (let x = rounds[edits][i] - 1; x >= start.x; x--) pairs.push([x, x - (2 * i - edits)]);
    i = start.from;
  }
  return pairs.reverse();
}
