// Gear, eggs and icons. A weapon stands upright, with its grip at x = 32, y = 50.

/** @import { Picture } from "./draw.js" */
import { GOLD, INK, oval, RED, STEEL, TINT, WHITE, WOOD } from "./draw.js";

/** @type {Picture[number]} */
const SHAFT = [WOOD, "M30 12h4v50h-4Z"];

/** @type {Record<string, Picture>} */
export const THINGS = {
  sword: [
    [WOOD, "M29 44h6v13h-6Z"],
    [TINT, "M26 42V11l6-9 6 9v31Z"],
    ["none", "M32 13v28"],
    [GOLD, "M19 41h26v5H19Z" + oval(32, 59, 4)],
  ],
  dagger: [
    [WOOD, "M29 42h6v16h-6Z"],
    [TINT, "M26 40q-3-18 11-31-1 14 2 31Z"],
    [GOLD, "M21 37l11 3 11-3v6l-11 2-11-2Z"],
  ],
  club: [
    [WOOD, "M29 60q0-22-6-42-2-15 9-15t9 15q-6 20-6 42Z"],
    [STEEL, oval(29, 13, 2) + oval(35, 21, 2) + oval(30, 28, 1.5)],
  ],
  bow: [
    [WOOD, "M22 3q42 29 0 58 30-29 0-58Z"],
    [WHITE, "M21 3h2v58h-2Z"],
    [TINT, "M12 30h36v-4l10 6-10 6v-4H12Z"],
  ],
  spear: [SHAFT, [TINT, "M32 0q13 17 0 25-13-8 0-25Z"], [GOLD, "M27 23h10v4H27Z"]],
  hammer: [SHAFT, [TINT, "M16 6h32v20H16Z"], [GOLD, "M28 4h8v24h-8Z"]],
  axe: [SHAFT, [TINT, "M32 1l3 10q7 0 12-6 11 14 0 28-5-9-13-10h-4l-11-6 10-6Z"]],
  armor: [
    [TINT, "M22 9q10 9 20 0l9 18-5 5 2 20q-16 9-32 0l2-20-5-5Z"],
    [TINT, "M22 9Q6 10 5 28l13 1ZM42 9q16 1 17 19l-13 1Z"],
    [WOOD, "M17 42h30l.5 6h-31Z"],
    [GOLD, "M28 41h8v8h-8ZM32 21l5 6-5 6-5-6Z"],
  ],
  egg: [
    [WHITE, "M32 6c12 0 20 20 20 33 0 12-9 20-20 20s-20-8-20-20C12 26 20 6 32 6Z"],
    [TINT, oval(26, 25, 4, 5) + oval(41, 36, 5, 6) + oval(25, 45, 5, 4)],
  ],
  potions: [
    [STEEL, "M26 12h12v12a18 18 0 1 1-12 0Z"],
    [RED, "M17 38q8-4 15 0t15 0a15 16 0 1 1-30 0Z"],
    [WOOD, "M24 5h16v9H24Z"],
    [WHITE, oval(26, 46, 2.5)],
  ],
  gold: [
    [GOLD, oval(32, 32, 24)],
    ["#f0a020", "M32 17l11 15-11 15-11-15Z"],
  ],
  gems: [
    ["#e58bff", "M18 12h28l12 15-26 29L6 27Z"],
    ["none", "M6 27h52M26 12l-5 15 11 29 11-29-5-15"],
  ],
  chest: [
    [WOOD, "M6 30q0-18 14-18h24q14 0 14 18v25H6Z"],
    [GOLD, "M6 29h52v6H6Z"],
    [GOLD, "M26 26h12v16H26Z"],
    [INK, oval(32, 34, 1, 2)],
  ],
  sun: [
    ["#ff9d47", "M32 3l8 11 13-3-3 13 11 8-11 8 3 13-13-3-8 11-8-11-13 3 3-13-11-8 11-8-3-13 13 3Z"],
    [GOLD, oval(32, 32, 14)],
  ],
  moon: [["#ffe9a8", "M34 6a26 26 0 1 0 24 32A21 21 0 0 1 34 6Z"]],
  bag: [
    [WOOD, "M25 19L19 6q13 4 26 0l-6 13q17 11 17 27 0 13-24 13T8 46q0-16 17-27Z"],
    [GOLD, "M22 17h20v6H22Z"],
    ["#c99560", "M24 36h16v13H24Z"],
  ],
  cup: [
    ["none", "M18 14H7q0 18 14 19M46 14h11q0 18-14 19"],
    [GOLD, "M28 38h8v12h-8ZM17 7h30v15q0 18-15 18T17 22Z"],
    [WOOD, "M19 49h26v10H19Z"],
  ],
  banner: [
    [TINT, "M15 10h34v49L32 47 15 59Z"],
    [WOOD, "M8 6h48v6H8Z"],
    [GOLD, "M32 19l8 10-8 10-8-10Z"],
  ],
  torch: [
    [WOOD, "M27 36h10l-3 25h-4Z"],
    ["#ff8a3d", "M32 2c16 17 13 31 0 31S16 19 32 2Z"],
    ["#ffe28a", "M32 17c7 8 5 14 0 14s-7-6 0-14Z"],
    [STEEL, "M22 31h20l-3 8H25Z"],
  ],
  key: [
    [GOLD, "M26 32l6-6 27 26-8 8-5-5 2-3-5 1-4-4 1-3Z"],
    [GOLD, oval(21, 21, 16)],
    [INK, oval(19, 19, 5)],
  ],
};
