// The first tap of two opens, closes or reshapes a dialog, so the second would land on whatever is then under the finger.

const DOUBLE_MS = 600;
const FINGER_PX = 24;

export function dropSecondTaps() {
  let last = { at: -Infinity, x: 0, y: 0, inDialog: false, button: /** @type {Element | null} */ (null) };

  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.detail === 0) return; // from the keyboard
    const { timeStamp: at, clientX: x, clientY: y, target } = event;
    const inDialog = target instanceof Element && target.closest("dialog") !== null;
    const button = inDialog ? target.closest("button") : null;
    const isSecond = at - last.at < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < FINGER_PX;
    if (isSecond && (inDialog !== last.inDialog || (last.button && button !== last.button))) {
      event.preventDefault();
      event.stopPropagation();
      last.at = at;
    } else last = { at, x, y, inDialog, button };
  }

  addEventListener("click", onclick, { capture: true });
}
