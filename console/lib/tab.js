// What the tab keeps across a reload. The console's sandbox has no web storage. A reload there keeps `window.name`
// in Chromium and the history entry's state in Firefox, so it is in both. Any page that this tab shows can read
// and write the name: keep no secret here, and no text to show.

const values = new URLSearchParams(window.name || (history.state ?? ""));

export const tab = {
  /** @param {string} name */
  get: (name) => values.get(digest(name)),

  /** @param {string} name @param {string | null} value Null removes it. */
  set(name, value) {
    if (value === null) values.delete(digest(name));
    else values.set(digest(name), value);
    store();
  },
};

function store() {
  window.name = `?${values}`;
  history.replaceState(window.name, "");
}

// Each address after `#` is an entry of its own.
addEventListener("hashchange", store);

/** FNV-1a, since a name can hold a player's id. A page without TLS has no `crypto.subtle`. @param {string} text */
function digest(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
