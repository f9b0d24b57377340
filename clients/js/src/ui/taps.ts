/** A second tap is not a second wish, whether it meets the same button or one that has taken its place. */

const DOUBLE_TAP_MS = 500;
// A finger does not land twice on one spot.
const DOUBLE_TAP_PX = 32;
const CONTROLS = "button, a[href], [role=button], input[type=submit], input[type=button]";

interface Tap {
  at: number;
  x: number;
  y: number;
  isRapid: boolean;
}

/**
 * From now on, a button ignores a tap that comes just after another on the same spot. Buttons that are meant to be
 * hammered have `data-rapid`, or are inside an element that has. Gives a function that undoes it.
 */
export function ignoreDoubleTaps(): () => void {
  let last: Tap | null = null;

  function judge(event: MouseEvent): void {
    const control = event.composedPath().find((each) => each instanceof Element && each.matches(CONTROLS));
    if (!(control instanceof Element) || !event.isTrusted) return;
    const tap = {
      at: event.timeStamp,
      ...spotOf(event, control),
      isRapid: Boolean(control.closest("[data-rapid]")),
    };
    if (!last || !repeats(tap, last)) return void (last = tap);
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("click", judge, true);
  return () => removeEventListener("click", judge, true);
}

/** A key's click has no place of its own. */
function spotOf({ detail, clientX, clientY }: MouseEvent, control: Element): { x: number; y: number } {
  if (detail > 0) return { x: clientX, y: clientY };
  const { x, y, width, height } = control.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function repeats(tap: Tap, last: Tap): boolean {
  const isNear = Math.hypot(tap.x - last.x, tap.y - last.y) <= DOUBLE_TAP_PX;
  return isNear && tap.at - last.at < DOUBLE_TAP_MS && !(tap.isRapid && last.isRapid);
}
