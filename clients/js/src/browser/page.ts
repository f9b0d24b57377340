/** What the page's own life means for the save. */

import type { Client } from "../machine/client.js";
import { lastSave } from "../machine/closing.js";

export function watchPage(client: Client): void {
  const options = { signal: client.life.signal };
  let suspended = false;

  // On a phone, being hidden is often the last thing that a page hears.
  const onVisibility = () => {
    const { engine } = client;
    if (!engine) return;
    engine.run.mirror.capture();
    if (document.hidden) engine.run.persister.leave();
    else engine.poll();
    void engine.hurry();
  };

  const onHide = () => {
    const { engine } = client;
    engine?.noticeSleep();
    if (engine) lastSave(engine.run);
    // A page that holds or awaits a lock is kept out of the back-forward cache, and would keep other tabs out.
    client.suspend();
    suspended = true;
  };

  // Another tab or device may have played meanwhile, so coming back is a new start.
  const onShow = () => {
    if (suspended) client.start(false).catch((error) => client.game.report(error));
    suspended = false;
  };

  document.addEventListener("visibilitychange", onVisibility, options);
  addEventListener("pagehide", onHide, options);
  addEventListener("pageshow", onShow, options);
  addEventListener("online", () => void client.engine?.hurry(), options);
}
