// What the tab keeps across a reload. The console's sandbox has no web storage, so it is in `window.name`.
// Any page that this tab shows can read and write that: keep no secret here, and no text to show.

export const tab = {
  /** @param {string} name */
  get: (name) => new URLSearchParams(window.name).get(digest(name)),

  /** @param {string} name @param {string | null} value Null removes it. */
  set(name, value) {
    const values = new URLSearchParams(window.name);
    if (value === null) values.delete(digest(name));
    else values.set(digest(name), value);
    window.name = String(values);
  },
};

/** FNV-1a, since a name can hold a player's id. A page without TLS has no `crypto.subtle`. @param {string} text */
function digest(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
