// The first tap of two opens or closes a dialog, so the second would land on whatever is then under the finger.

const DOUBLE_MS = 600;
const FINGER_PX = 24;

export function dropSecondTaps() {
  let last = { at: -Infinity, x: 0, y: 0, inDialog: false };

  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.detail === 0) return; // from the keyboard
    const { timeStamp: at, clientX: x, clientY: y, target } = event;
    const inDialog = target instanceof Element && target.closest("dialog") !== null;
    const isSecond = at - last.at < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < FINGER_PX;
    if (isSecond && inDialog !== last.inDialog) {
      event.preventDefault();
      event.stopPropagation();
      last.at = at;
    } else last = { at, x, y, inDialog };
  }

  addEventListener("click", onclick, { capture: true });
}
