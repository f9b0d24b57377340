// A picture is a list of shapes on a 64 by 64 grid, back to front. Fighters face right and stand on y = 60.

/** @typedef {[fill: string, path: string][]} Picture A fill of "none" draws a line. */

const SVG = "http://www.w3.org/2000/svg";

/** Takes the colour of the picture's element, from style/base.css. */
export const TINT = "currentColor";
export const INK = "#1b1430";
export const WHITE = "#fff8ec";
export const STEEL = "#cfd9ea";
export const WOOD = "#a9703f";
export const GOLD = "#ffcb47";
export const RED = "#ee5566";

/**
 * @param {number} x
 * @param {number} y
 * @param {number} rx
 */
export const oval = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0Z`;

/**
 * @param {number} x
 * @param {number} y
 * @returns {Picture}
 */
export const eye = (x, y, size = 4, colour = WHITE) => [
  [colour, oval(x, y, size)],
  [INK, oval(x + size / 4, y, size / 4)],
];

/**
 * @param {Picture} picture
 * @param {string} element
 */
export function draw(picture, element = "plain") {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 64 64");
  svg.setAttribute("class", `art ${element}`);
  svg.setAttribute("aria-hidden", "true");
  for (const [fill, d] of picture) {
    const path = svg.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("fill", fill);
    path.setAttribute("d", d);
  }
  return svg;
}
