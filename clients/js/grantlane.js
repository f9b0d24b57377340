// The Grantlane SDK, under the MIT licence. Built from src/ by `npm run build`.

// clients/js/src/errors.ts
var GrantlaneError = class extends Error {
  name = "GrantlaneError";
  code;
  /** The HTTP status, or 0 if the server did not answer. */
  status;
  /** The server's whole answer, with fields such as `needed` or `ready_at`. */
  problem;
  constructor(code, message, more = {}) {
    super(message, "cause" in more ? { cause: more.cause } : {});
    this.code = code;
    this.status = more.status ?? 0;
    this.problem = more.problem ?? {};
  }
};
function hasCode(error, ...codes) {
  return error instanceof GrantlaneError && codes.includes(error.code);
}
function failure(code, what, error) {
  if (error instanceof GrantlaneError) return error;
  const why = error instanceof Error ? error.message : String(error);
  return new GrantlaneError(code, `${what}: ${why}`, { cause: error });
}

// clients/js/src/random.ts
function randomId(bytes = 16) {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (value) => value.toString(16).padStart(2, "0")).join("");
}

// clients/js/src/device/store.ts
var NAME = "grantlane";
var connection = null;
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
async function open() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(NAME);
  const database = await result(request);
  database.onversionchange = () => database.close();
  return database;
}
async function transact(work) {
  try {
    const transaction = (await (connection ??= open())).transaction(NAME, "readwrite");
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const working = work(transaction.objectStore(NAME)).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    const [value] = await Promise.all([working, committed]);
    return value;
  } catch (cause) {
    connection = null;
    throw failure("storage_failed", "this device's storage failed", cause);
  }
}

// clients/js/src/device/identity.ts
function changeIdentity(storageKey, change) {
  return transact(async (store) => {
    const stored2 = await result(store.get([storageKey]));
    const now = stored2 ?? { deviceId: randomId(), home: null, known: {}, realms: [] };
    const next = { ...now, ...change(now) };
    store.put(next, [storageKey]);
    return next;
  });
}
function readIdentity(storageKey) {
  return changeIdentity(storageKey, () => ({}));
}
function eraseCopies(storageKey, deviceId) {
  return transact((store) => result(store.delete(copiesOf(storageKey, deviceId))));
}
function moveCopies(storageKey, from, to) {
  const range = copiesOf(storageKey, from);
  return transact(async (store) => {
    const keys = await result(store.getAllKeys(range));
    const values = await result(store.getAll(range));
    keys.forEach(([, , ...rest], index) => store.put(values[index], [storageKey, to, ...rest]));
    await result(store.delete(range));
  });
}
function copiesOf(storageKey, deviceId) {
  return IDBKeyRange.bound([storageKey, deviceId], [storageKey, deviceId, []]);
}

// clients/js/src/json/source.ts
var STRING_OR_BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]/g;
function memberText(text, key) {
  let depth = 0;
  let last = "";
  let start = -1;
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACKET)) {
    if (token === "{" || token === "[") {
      if (depth++ === 1 && last === `"${key}"`) start = index;
    } else if (token === "}" || token === "]") {
      if (--depth === 1 && start >= 0) return text.slice(start, index + 1);
    }
    last = token;
  }
}

// clients/js/src/json/value.ts
var BEYOND_ASCII = /[\u0080-\uffff]/;
function isDoc(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
function isContainer(value) {
  return typeof value === "object" && value !== null;
}
function clone(value) {
  return JSON.parse(JSON.stringify(value));
}
function byteLength(text) {
  return BEYOND_ASCII.test(text) ? new TextEncoder().encode(text).length : text.length;
}
function member(parent, key) {
  return isContainer(parent) && Object.hasOwn(parent, key) ? parent[key] : void 0;
}
function setMember(parent, key, value) {
  Object.defineProperty(parent, key, { value, writable: true, enumerable: true, configurable: true });
}
function removeMember(parent, key) {
  if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
}
function equal(a, b) {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((each, index) => equal(each, b[index]));
  }
  if (!isDoc(a) || !isDoc(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], member(b, key)));
}

// clients/js/src/net/http.ts
var COMPRESS_FROM = 4096;
var KEEPALIVE_UP_TO = 16384;
var START_MS = 2e4;
var UPLOAD_BYTES_PER_MS = 10;
var FINISH_MS = 6e5;
var NOT_THE_REQUEST = ["unauthorized", "banned", "stale_epoch", "client_outdated"];
var sentTexts = /* @__PURE__ */ new WeakMap();
function textAsSent(data) {
  return sentTexts.get(data);
}
function isTransient(error) {
  return error.code === "offline" || error.status === 429 || error.status >= 500;
}
function isFinal(error) {
  if (!(error instanceof GrantlaneError)) return false;
  return error.status >= 400 && !isTransient(error) && !NOT_THE_REQUEST.includes(error.code);
}
async function exchange(settings, call, token) {
  const url = new URL(settings.url + call.path);
  for (const [name, value] of Object.entries({ realm: settings.realm, ...call.query })) {
    if (value !== void 0) url.searchParams.set(name, String(value));
  }
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  let body = call.body;
  let bytes = 0;
  if (call.body !== void 0) {
    const blob = new Blob([call.body]);
    headers["Content-Type"] = "application/json";
    bytes = blob.size;
    if (bytes >= COMPRESS_FROM && !call.closing) {
      body = await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
      headers["Content-Encoding"] = "gzip";
      bytes = body.byteLength;
    }
  }
  call.signal?.throwIfAborted();
  const keepalive = call.closing || call.path === "/api/save" && bytes <= KEEPALIVE_UP_TO;
  const patience = new AbortController();
  const giveUpAfter = (ms) => setTimeout(() => patience.abort(new Error("it took too long")), ms);
  let timer = giveUpAfter(START_MS + bytes / UPLOAD_BYTES_PER_MS);
  let response, text;
  try {
    const { fetch: fetch2 } = settings;
    const { method } = call;
    response = await fetch2(url.href, { method, headers, body, keepalive, signal: patience.signal });
    clearTimeout(timer);
    timer = giveUpAfter(FINISH_MS);
    text = await response.text();
  } catch (cause) {
    throw failure("offline", "the server did not answer", cause);
  } finally {
    clearTimeout(timer);
  }
  call.signal?.throwIfAborted();
  return read(response, text);
}
function read(response, text) {
  const { status } = response;
  const answer = parseOrNull(text);
  if (isDoc(answer)) noteSave(answer, text);
  if (isDoc(answer) && response.ok) return answer;
  if (isDoc(answer) && typeof answer.code === "string") {
    const wait = Number(response.headers.get("Retry-After"));
    const problem2 = wait > 0 ? { ...answer, retry_after: wait } : answer;
    throw new GrantlaneError(answer.code, String(answer.detail), { status, problem: problem2 });
  }
  const problem = { retry_after: Number(response.headers.get("Retry-After")) || 0 };
  const code = status === 413 ? "too_large" : "offline";
  throw new GrantlaneError(code, `something other than the server answered, with ${status}`, {
    status,
    problem
  });
}
function noteSave({ data, current }, text) {
  if (isDoc(data)) sentTexts.set(data, memberText(text, "data"));
  else if (isDoc(current)) noteSave(current, memberText(text, "current") ?? "");
}
function parseOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

// clients/js/src/settings.ts
var SERVED_AT = /\/sdk\/grantlane\.js(\?.*)?$/;
function demand(condition, message) {
  if (!condition) throw new GrantlaneError("bad_request", message);
}
function isText(value, longest) {
  return typeof value === "string" && value.length > 0 && [...value].length <= longest && !value.includes("\0");
}
function settle(options) {
  for (const name of ["get", "set", "fresh"]) {
    demand(typeof options?.[name] === "function", `connect needs the function \`${name}\``);
  }
  const { realm = "main", schema = 0, autosaveSeconds = 5, badge = true } = options;
  demand(isText(realm, 64), "`realm` must be 1 to 64 characters");
  demand(Number.isSafeInteger(schema) && schema >= 0, "`schema` must be a whole number, 0 or more");
  demand(
    autosaveSeconds >= 0.05 && autosaveSeconds <= 86400,
    "`autosaveSeconds` must be from 0.05 to 86,400"
  );
  demand(options.url !== void 0 || SERVED_AT.test(import.meta.url), "connect needs the server's `url`");
  const url = new URL(options.url ?? import.meta.url.replace(SERVED_AT, ""), location.href);
  const server = url.origin + url.pathname.replace(/\/+$/, "");
  const { storageKey = server } = options;
  demand(isText(storageKey, 2e3), "`storageKey` must be 1 to 2,000 characters");
  return {
    ...options,
    url: server,
    storageKey,
    realm,
    schema,
    autosaveSeconds,
    badge,
    fetch: options.fetch ?? ((input, init) => fetch(input, init)),
    onError: options.onError ?? console.error
  };
}

// clients/js/src/net/session.ts
function post(path, body) {
  return { method: "POST", path, body: JSON.stringify(body) };
}
function get(path, query) {
  return { method: "GET", path, query };
}
function credentials(login) {
  demand(typeof login === "object" && login !== null, "a login must be an object");
  if ("email" in login) return ["email", { email: login.email, password: login.password }];
  if ("jwt" in login) return ["jwt", { jwt: login.jwt }];
  if ("steamTicket" in login) return ["steam", { ticket: login.steamTicket }];
  demand("recoveryCode" in login, "a login needs `email`, `jwt`, `steamTicket` or `recoveryCode`");
  return ["recovery", { recovery_code: login.recoveryCode }];
}
var Session = class {
  constructor(settings, deviceId) {
    this.settings = settings;
    this.deviceId = deviceId;
  }
  settings;
  deviceId;
  token = null;
  loggingIn = null;
  async logIn() {
    if (this.token) return this.token;
    this.loggingIn ??= this.fetchToken().finally(() => this.loggingIn = null);
    return this.token = await this.loggingIn;
  }
  /** With `account`, the request is made as that account or not at all. */
  async send(call, account2) {
    const first = await this.logIn();
    const attempt = (token) => {
      if (token.account_id === (account2 ?? first.account_id))
        return exchange(this.settings, call, token.token);
      throw new GrantlaneError("account_changed", "this login now leads to another account");
    };
    try {
      return await attempt(first);
    } catch (error) {
      if (!hasCode(error, "unauthorized")) throw error;
      if (this.token === first) this.token = null;
      return attempt(await this.logIn());
    }
  }
  async fetchToken() {
    let [kind, body] = ["device", { device_id: this.deviceId }];
    try {
      if (this.settings.login) [kind, body] = credentials(await this.settings.login());
    } catch (cause) {
      throw failure("login_failed", "`login` failed", cause);
    }
    try {
      return await exchange(this.settings, post(`/api/auth/${kind}`, body));
    } catch (error) {
      throw isFinal(error) ? new GrantlaneError("login_failed", error.message, { cause: error }) : error;
    }
  }
};

// clients/js/src/account.ts
var spelled = (proof) => proof && ("password" in proof ? { password: proof.password } : { recovery_code: proof.recoveryCode });
var linkDevice = (deviceId) => post("/api/me/link/device", { device_id: deviceId });
var leave = ({ home }) => ({ deviceId: home ?? randomId(), home: null });
function account(client) {
  const { settings } = client;
  const me = () => client.read(get("/api/me"));
  async function beforeLeaving() {
    demand(!settings.login, "the game's `login` option decides the account");
    await client.owner().hurry();
  }
  async function deviceIdFor({ token, account_id }) {
    const { known } = await readIdentity(settings.storageKey);
    const link = (id) => exchange(settings, linkDevice(id), token).then(() => id);
    return link(known[account_id] ?? randomId()).catch((error) => {
      if (!hasCode(error, "login_taken")) throw error;
      return link(randomId());
    });
  }
  return {
    me,
    export: (after) => client.read(get("/api/me/export", { after })),
    async logIn(login) {
      const [kind, body] = credentials(login);
      await beforeLeaving();
      const token = await exchange(settings, post(`/api/auth/${kind}`, body));
      const { run } = client.owner();
      const isSame = token.account_id === run.copy.account;
      if (isSame && run.halt?.code !== "signed_out") return;
      const deviceId = await deviceIdFor(token);
      if (isSame) {
        return client.switchTo(
          ({ known }) => ({ deviceId, known: { ...known, [token.account_id]: deviceId } }),
          () => moveCopies(settings.storageKey, run.session.deviceId, deviceId)
        );
      }
      await client.switchTo((now) => {
        const home = now.home ?? now.deviceId;
        return {
          deviceId,
          home: home === deviceId ? null : home,
          known: { ...now.known, [token.account_id]: deviceId }
        };
      });
    },
    async logOut({ everywhere = false } = {}) {
      await beforeLeaving();
      const { home } = await readIdentity(settings.storageKey);
      if (!home && (await me()).logins.every((kind) => kind === "device")) {
        throw new GrantlaneError("last_login", "only this device leads to the account; link a login first");
      }
      await client.read(post("/api/auth/logout", { everywhere }));
      await client.switchTo(leave);
    },
    async link(login) {
      const [kind, body] = credentials(login);
      return (await client.read(post(`/api/me/link/${kind}`, body))).logins;
    },
    async unlink(kind, proof) {
      const { logins } = await client.read(post("/api/me/unlink", { kind, ...spelled(proof) }));
      if (kind !== "device" || settings.login) return logins;
      return (await client.read(linkDevice(client.session.deviceId))).logins;
    },
    async recoveryCode(password) {
      const call = post("/api/me/recovery-code", { password });
      return (await client.read(call)).recovery_code;
    },
    async changePassword(newPassword, proof) {
      const { session } = client;
      session.token = await session.send(
        post("/api/me/password", { new_password: newPassword, ...spelled(proof) })
      );
    },
    async delete(proof) {
      const { run } = client.owner();
      const confirm2 = run.copy.account ?? (await me()).account_id;
      run.update({ deleting: true });
      await run.flush();
      try {
        await run.session.send(post("/api/me/delete", { confirm: confirm2, ...spelled(proof) }), confirm2);
      } catch (error) {
        if (isFinal(error)) run.update({ deleting: false });
        if (!hasCode(error, "account_changed")) throw error;
      }
      await client.switchTo(leave, () => eraseCopies(settings.storageKey, run.session.deviceId));
    }
  };
}

// clients/js/src/net/patience.ts
function pause(seconds) {
  return new Promise((resolve) => setTimeout(resolve, seconds * 1e3));
}
async function patiently(send, tries, life) {
  for (let attempt = 1; ; attempt++) {
    if (life.aborted) throw new GrantlaneError("closed", "the lane is closed");
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof GrantlaneError && isTransient(error)) || attempt >= tries) throw error;
      await pause(Number(error.problem.retry_after ?? Math.min(attempt / 2, 2)));
    }
  }
}

// clients/js/src/arena.ts
var TRIES = 5;
function arena(client, save) {
  const send = (door, body) => patiently(() => client.read(post(`/api/arena/${door}`, body)), TRIES, client.life.signal);
  return {
    lobby: () => client.read(get("/api/arena")),
    enter: () => save().then(() => client.read(post("/api/arena/enter", {}))),
    attack: (offer, { autoplay = true } = {}) => save().then(() => send("attack", { request_id: randomId(), offer, autoplay })),
    act: ({ fight, actions }, action) => send("act", { fight, number: actions + 1, action }),
    fight: (fight) => client.read(get("/api/arena/fight", { fight })),
    log: () => client.read(get("/api/arena/log"))
  };
}

// clients/js/src/boards.ts
function boards(client) {
  const at = (board) => `/api/boards/${encodeURIComponent(board)}`;
  return {
    list: async () => (await client.read(get("/api/boards"))).boards,
    page: (board, query) => client.read(get(at(board), query)),
    me: (board, query) => client.read(get(`${at(board)}/me`, query)),
    around: (board, query) => client.read(get(`${at(board)}/around`, query)),
    submit: (board, score) => client.write(
      at(board),
      { request_id: randomId(), score },
      (answer) => ({
        period: answer.period,
        score: answer.score
      })
    )
  };
}
function tiles(client) {
  const deal = (door, body) => client.write(`/api/tiles/${door}`, { ...body, request_id: randomId() }, ({ tiles: tiles2, price }) => ({
    tiles: tiles2,
    price
  }));
  return {
    page: (query) => client.read(get("/api/tiles", query)),
    mine: (query) => client.read(get("/api/tiles/mine", query)),
    reserve: (tiles2) => deal("reserve", { tiles: tiles2 }),
    take: (tiles2, maxPrice) => deal("take", { tiles: tiles2, max_price: maxPrice }),
    heat: (tile, amount) => deal("heat", { tile, amount })
  };
}

// clients/js/src/device/copy.ts
function newCopy(state, schema) {
  return {
    account: null,
    generation: null,
    shape: null,
    schema,
    state,
    changedAt: Date.now(),
    ack: null,
    base: { ver: 0, state: null },
    claims: [],
    force: false,
    flights: [],
    outbox: [],
    writer: randomId(4),
    lineage: [],
    deleting: false
  };
}

// clients/js/src/json/edits.ts
var GAP = 8;
var FIELD = 48;
var EVIDENCE = 16;
var CERTAIN = 1024;
var CAREFUL_STEPS = 128;
var REACH = 256;
var MOST_REACHES = 1024;
var TRIES2 = 4;
var SHORT_RUN = 32;
function editsBetween(old, next) {
  const edits = [];
  let i = sameAfter(old, 0, next, 0);
  let j = i;
  let oldStart = i;
  let start = j;
  let done = 0;
  for (let steps = 1; i < old.length || j < next.length; steps++) {
    const match = rejoin(old, i, next, j, j - start, steps);
    const back = sameBefore(old, match.i, next, match.j, Math.min(match.i - oldStart, match.j - start));
    i = match.i + match.run;
    j = match.j + match.run;
    if (back + match.run <= GAP && (i < old.length || j < next.length)) continue;
    const before = Number(isInsidePair(next, start));
    const after = Number(isInsidePair(next, match.j - back));
    const oldEnd = match.i - back + after;
    edits.push(
      byteLength(old.slice(done, oldStart - before)),
      byteLength(old.slice(oldStart - before, oldEnd)),
      next.slice(start - before, match.j - back + after)
    );
    done = oldEnd;
    oldStart = i;
    start = j;
  }
  return edits;
}
function edited(old, edits) {
  const bytes = new TextEncoder().encode(old);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let text = "";
  let at = 0;
  for (let each = 0; each < edits.length; each += 3) {
    const [keep, drop, insert] = edits.slice(each, each + 3);
    text += decoder.decode(bytes.subarray(at, at + keep)) + insert;
    at += keep + drop;
  }
  return text + decoder.decode(bytes.subarray(at));
}
function rejoin(old, i, next, j, lost, steps) {
  if (i === old.length || j === next.length) return { i: old.length, j: next.length, run: 0 };
  const stride = lost >> 3;
  let toI = find(old, ",", i + stride, i + stride + FIELD);
  let toJ = find(next, ",", j + stride, j + stride + FIELD);
  if (toI < 0 || toJ < 0) {
    toI = Math.min(i + stride + EVIDENCE, old.length);
    toJ = Math.min(j + stride + EVIDENCE, next.length);
  }
  const replaced = { i: toI, j: toJ, run: sameAfter(old, toI, next, toJ) };
  const isTrusted = replaced.run >= EVIDENCE && steps > CAREFUL_STEPS && steps % 8 > 0;
  if (isTrusted || replaced.run >= CERTAIN) return replaced;
  const reach = REACH * (Math.min(steps & -steps, MOST_REACHES) + stride);
  const least = Math.max(toI - i, toJ - j) + replaced.run + EVIDENCE;
  const removed = shift(next, j, old, i, least, reach, lost);
  const added = shift(old, i, next, j, least, reach, lost);
  if (removed && (!added || removed.run - removed.by >= added.run - added.by)) {
    return { i: i + removed.by, j, run: removed.run };
  }
  return added ? { i, j: j + added.by, run: added.run } : replaced;
}
function shift(text, at, other, start, least, reach, lost) {
  let best = null;
  let found = start;
  for (let tries = 0; tries < TRIES2 && at + least <= text.length; tries++) {
    found = find(other, text.slice(at, at + least), found + 1, start + reach + least);
    if (found < 0) break;
    const run = sameAfter(text, at, other, found);
    if (found - start <= run * (2 + (lost >> 5))) best = { by: found - start, run };
    if (run >= CERTAIN) break;
    least = run + EVIDENCE;
  }
  return best;
}
function find(text, wanted, from, end) {
  return text.slice(0, end).indexOf(wanted, from);
}
function sameAfter(old, i, next, j) {
  const most = Math.min(old.length - i, next.length - j);
  let same = 0;
  for (let size = SHORT_RUN, grows = true; size >= SHORT_RUN; size = grows ? size * 2 : size >> 1) {
    const end = same + size;
    if (end <= most && old.slice(i + same, i + end) === next.slice(j + same, j + end)) same = end;
    else grows = false;
  }
  while (same < most && old.charCodeAt(i + same) === next.charCodeAt(j + same)) same++;
  return same;
}
function sameBefore(old, i, next, j, most) {
  let same = 0;
  while (same < most && old.charCodeAt(i - same - 1) === next.charCodeAt(j - same - 1)) same++;
  return same;
}
function isInsidePair(text, at) {
  return at < text.length && (text.charCodeAt(at) & 64512) === 56320;
}

// clients/js/src/json/pointer.ts
function parse(pointer) {
  return pointer.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}
function valueAt(root, path) {
  return path.reduce(member, root);
}
function placeAt(root, path) {
  const parent = valueAt(root, path.slice(0, -1));
  const key = path.at(-1);
  return isContainer(parent) && key !== void 0 ? { parent, key } : void 0;
}
function* placesMatching(value, pattern) {
  const [step, ...rest] = pattern;
  if (step === void 0 || !isContainer(value)) return;
  for (const key of step === "*" ? Object.keys(value) : [step]) {
    if (rest.length) yield* placesMatching(member(value, key), rest);
    else yield { parent: value, key };
  }
}
function matches(pattern, path) {
  return pattern.length === path.length && pattern.every((step, at) => step === "*" || step === path[at]);
}

// clients/js/src/json/patch.ts
function patched(doc, patch) {
  const result2 = clone(doc);
  for (const operation of patch) {
    const place = placeAt(result2, parse(operation.path));
    if (!place) throw new Error(`the patch names ${operation.path}, which has no parent`);
    const { parent, key } = place;
    if (operation.op === "remove") removeMember(parent, key);
    else if (operation.op === "add" && Array.isArray(parent)) parent.splice(Number(key), 0, operation.value);
    else setMember(parent, key, operation.value);
  }
  return result2;
}

// clients/js/src/device/journal.ts
var noteKey = (address) => `grantlane:${JSON.stringify(address)}`;
var Journal = class _Journal {
  constructor(address, stored2) {
    this.address = address;
    this.stored = stored2;
    this.copy = stored2.copy;
  }
  address;
  stored;
  copy;
  /** Why the last write failed. The code `other_tab` means that another tab has claimed the copy. */
  error = null;
  writing = null;
  queue = Promise.resolve();
  static peek(address) {
    return transact((store) => result(store.get([...address, "copy"])));
  }
  /** Takes the copy from whichever tab wrote it last. `first` is used if there is none. */
  static async claim(address, first) {
    const stored2 = await transact(async (store) => {
      const rev = await result(store.get([...address, "rev"]));
      const found = await result(store.get([...address, "copy"]));
      const change = JSON.parse(localStorage.getItem(noteKey(address)) ?? "{}")[rev];
      const copy = found && change ? changed(found, change) : found ?? first;
      return put(store, address, { rev: randomId(), copy });
    });
    localStorage.removeItem(noteKey(address));
    return new _Journal(address, stored2);
  }
  /** Resolves once the copy as it is now is stored, or `error` says why not. */
  flush() {
    return this.queue = this.queue.then(() => this.write());
  }
  /** A closing page gets no time for IndexedDB, so what that lacks goes to localStorage, which is synchronous. */
  leaveNote() {
    if (this.copy === this.stored.copy || this.error?.code === "other_tab") return;
    const note = {};
    const text = JSON.stringify(this.copy);
    for (const each of [this.stored, this.writing]) {
      if (each) note[each.rev] = { edits: editsBetween(JSON.stringify(each.copy), text) };
    }
    try {
      localStorage.setItem(noteKey(this.address), JSON.stringify(note));
    } catch (cause) {
      this.error = failure("storage_failed", "this device's storage failed", cause);
    }
  }
  async write() {
    if (this.copy === this.stored.copy) return;
    const next = this.writing = { rev: randomId(), copy: this.copy };
    try {
      this.stored = await transact(async (store) => {
        const rev = await result(store.get([...this.address, "rev"]));
        if (rev !== void 0 && rev !== this.stored.rev) throw otherTab();
        return put(store, this.address, next);
      });
      this.error = null;
    } catch (error) {
      this.error = error;
    }
    this.writing = null;
  }
};
function otherTab() {
  return new GrantlaneError("other_tab", "the game is open in another tab");
}
function changed(copy, change) {
  if (Array.isArray(change)) return patched(copy, change);
  return JSON.parse(edited(JSON.stringify(copy), change.edits));
}
function put(store, address, revision) {
  store.put(revision.copy, [...address, "copy"]);
  store.put(revision.rev, [...address, "rev"]);
  return revision;
}

// clients/js/src/device/tabs.ts
var RELOAD_MS = 400;
var HANDOVER_MS = 3e3;
var BLIND_HANDOVER_MS = 250;
var Tabs = class {
  /** `giveUp` must stop all writing, and then call `release`. */
  constructor(name, giveUp) {
    this.name = name;
    this.giveUp = giveUp;
  }
  name;
  giveUp;
  channel = null;
  unlock = null;
  /** Whether this tab now owns the realm. Without Web Locks the newest tab always does. */
  async acquire(insist) {
    if (this.channel) return true;
    const channel = new BroadcastChannel(this.name);
    if (insist || !navigator.locks) channel.postMessage("give up");
    if (!navigator.locks) {
      await new Promise((resolve) => setTimeout(resolve, BLIND_HANDOVER_MS));
    } else {
      const signal = AbortSignal.timeout(insist ? HANDOVER_MS : RELOAD_MS);
      const owned = await this.lock({ signal }) || await this.lock(insist ? { steal: true } : { ifAvailable: true });
      if (!owned) {
        channel.close();
        return false;
      }
    }
    channel.onmessage = this.giveUp;
    this.channel = channel;
    return true;
  }
  release() {
    this.channel?.close();
    this.unlock?.();
    this.channel = this.unlock = null;
  }
  lock(options) {
    return new Promise((resolve) => {
      let held2 = false;
      const hold = (lock) => {
        held2 = lock !== null;
        resolve(held2);
        return held2 && new Promise((unlock) => this.unlock = unlock);
      };
      navigator.locks.request(this.name, options, hold).catch(() => held2 ? this.giveUp() : resolve(false));
    });
  }
};

// clients/js/src/game.ts
var Game = class {
  constructor(settings) {
    this.settings = settings;
  }
  settings;
  /** The state as JSON text, which no later play can change. */
  text() {
    return this.textOf("get", this.settings.get);
  }
  fresh() {
    return JSON.parse(this.textOf("fresh", this.settings.fresh));
  }
  /** Throws only if the game did not take the state: a `set` often assigns first, and then fails to draw. */
  put(state) {
    const before = this.textOrNull();
    try {
      this.settings.set(clone(state));
    } catch (cause) {
      const error = failure("hook_failed", "`set` failed", cause);
      const after = this.textOrNull();
      if (after === null || after === before && after !== JSON.stringify(state)) throw error;
      this.report(error);
    }
  }
  /** For a hook that only shows something. */
  tell(name, hook) {
    const failed = (cause) => this.report(failure("hook_failed", `\`${name}\` failed`, cause));
    try {
      Promise.resolve(hook()).catch(failed);
    } catch (cause) {
      failed(cause);
    }
  }
  report(error) {
    try {
      this.settings.onError(error);
    } catch (cause) {
      reportError(cause);
    }
  }
  /** A game may have no state before its first `set`. */
  textOrNull() {
    try {
      return this.text();
    } catch {
      return null;
    }
  }
  textOf(name, hook) {
    let text;
    try {
      const state = hook();
      text = state instanceof Promise ? void 0 : JSON.stringify(state);
    } catch (cause) {
      throw failure("hook_failed", `\`${name}\` gave no JSON`, cause);
    }
    if (!text?.startsWith("{")) throw new GrantlaneError("hook_failed", `\`${name}\` must give an object`);
    return text;
  }
};

// clients/js/src/sync/items.ts
function uidsIn(state, inventory) {
  return new Set(held(state, inventory).map((each) => each.uid));
}
function removeItems(state, inventory, uids) {
  if (!uids.length) return;
  const doomed = new Set(uids.map(String));
  const found = held(state, inventory).filter((each) => doomed.has(each.uid));
  for (const { parent, key, slot } of found.sort((a, b) => indexOf(b) - indexOf(a))) {
    if (slot) setMember(parent, key, null);
    else removeMember(parent, key);
  }
}
function putBack(state, inventory, pointer, item) {
  const path = parse(pointer);
  const isOneOf = (patterns) => patterns.some((pattern) => matches(parse(pattern), path));
  const there = valueAt(state, path);
  if (isOneOf(inventory.bags)) return addTo(there, inventory, item);
  const place = placeAt(state, path);
  if (!isOneOf(inventory.slots) || !place || (there ?? null) !== null) return false;
  if (Array.isArray(place.parent) && !(Number(place.key) <= place.parent.length)) return false;
  setMember(place.parent, place.key, item);
  return true;
}
function addToFirstBag(state, inventory, item) {
  for (const bag of inventory?.bags ?? []) {
    for (const { parent, key } of placesMatching(state, parse(bag))) {
      if ((member(parent, key) ?? null) === null) setMember(parent, key, []);
      if (inventory && addTo(member(parent, key), inventory, item)) return;
    }
  }
  throw new Error("the state has no bag of [inventory], so `addItem` is needed");
}
function addTo(bag, inventory, item) {
  if (Array.isArray(bag)) bag.push(item);
  else if (isDoc(bag)) setMember(bag, String(item[inventory.uid]), item);
  return isContainer(bag);
}
function indexOf({ parent, key }) {
  return Array.isArray(parent) ? Number(key) : 0;
}
function held(state, inventory) {
  const found = [];
  const look = (place, slot) => {
    const uid = member(member(place.parent, place.key), inventory?.uid ?? "uid");
    if (typeof uid === "string" || typeof uid === "number") found.push({ ...place, uid: String(uid), slot });
  };
  const search = (parent) => {
    if (!isContainer(parent)) return;
    for (const [key, value] of Object.entries(parent)) {
      look({ parent, key }, !Array.isArray(parent) && String(member(value, "uid")) !== key);
      search(value);
    }
  };
  if (!inventory) search(state);
  for (const bag of inventory?.bags ?? []) {
    for (const place of placesMatching(state, [...parse(bag), "*"])) look(place, false);
  }
  for (const slot of inventory?.slots ?? []) {
    for (const place of placesMatching(state, parse(slot))) look(place, true);
  }
  return found;
}

// clients/js/src/sync/actions.ts
var MOST_ENTRIES = 1e4;
var FRESH_START = "fresh_start";
function enqueue(run, path, body) {
  const { outbox } = run.copy;
  if (outbox.length >= MOST_ENTRIES) {
    throw new GrantlaneError("queue_full", `${MOST_ENTRIES} writes are already waiting for the server`);
  }
  const entry = { id: randomId(8), path, body: clone(body) };
  const waits = run.trouble || run.halt || run.refusal || !run.inStep || run.held.ids.size;
  if (!waits) run.prompt.add(entry.id);
  queueMicrotask(() => run.mirror.capture());
  run.update({ outbox: [...outbox, entry] });
  return entry;
}
function consume(run, uid, reason) {
  demand(Number.isFinite(uid) || isText(uid, 200), "a uid must be a number, or 1 to 200 characters");
  demand(isText(reason, 200), "a reason must be 1 to 200 characters");
  const state = run.mirror.current();
  const inventory = run.copy.shape?.inventory ?? null;
  const claims = [...run.copy.claims, { uid, reason }];
  if (!uidsIn(state, inventory).has(String(uid))) return run.update({ claims });
  const draft = clone(state);
  removeItems(draft, inventory, [uid]);
  run.mirror.commit(draft, { claims });
}
function freshStart(run, state = run.game.fresh()) {
  const next = clone(state);
  demand(isDoc(next), "a state must be an object");
  const old = run.mirror.current();
  const inventory = run.copy.shape?.inventory;
  const kept = inventory ? uidsIn(next, inventory) : /* @__PURE__ */ new Set();
  const gone = inventory ? [...uidsIn(old, inventory)].filter((uid) => !kept.has(uid) && isText(uid, 200)) : [];
  const claims = [...run.copy.claims, ...gone.map((uid) => ({ uid, reason: FRESH_START }))];
  run.mirror.commit(next, { claims, force: true, changedAt: Date.now() });
}
function reopen(run) {
  run.halt = run.epoch = run.openId = null;
}

// clients/js/src/sync/base.ts
var texts = /* @__PURE__ */ new WeakMap();
function textOf(state) {
  const text = texts.get(state) ?? JSON.stringify(state);
  texts.set(state, text);
  return text;
}
function storedText({ state, text }) {
  return state && (text ?? textOf(state));
}
function baseOf(ver, text, current) {
  if (text === null) return { ver, state: null };
  const stored2 = text === textOf(current) ? current : JSON.parse(text);
  const state = equal(stored2, current) ? current : stored2;
  return text === textOf(state) ? { ver, state } : { ver, state, text };
}
function baseFrom({ ver, data }, current) {
  return baseOf(ver, data && (textAsSent(data) ?? textOf(data)), current);
}
function patchedText(base, patch) {
  const text = storedText(base);
  return text && JSON.stringify(patched(JSON.parse(text), patch));
}

// clients/js/src/sync/ack.ts
function covers(ack, seq) {
  return ack !== null && (seq <= ack.through || ack.also.includes(seq));
}
function acking(ack, applied, open3) {
  const done = /* @__PURE__ */ new Set([...ack?.also ?? [], ...applied]);
  if (!done.size) return ack;
  let through = ack?.through ?? 0;
  if (open3) {
    const waiting = open3.find((seq) => seq > through && !done.has(seq)) ?? Infinity;
    for (const seq of done) if (seq < waiting) through = Math.max(through, seq);
  }
  while (done.has(through + 1)) through++;
  return { through, also: [...done].filter((seq) => seq > through).sort((a, b) => a - b) };
}
function ackIn(state, shape) {
  const found = valueAt(state, parse(shape.ack));
  if (!isDoc(found)) return null;
  return {
    through: Number(found.through ?? 0),
    also: Array.isArray(found.also) ? found.also.map(Number) : []
  };
}
function stamped(state, { ack, shape }) {
  if (!shape) return state;
  const path = parse(shape.ack);
  const found = ackIn(state, shape);
  if (JSON.stringify(found) === JSON.stringify(ack)) return state;
  const value = ack && (ack.also.length ? { ...ack } : { through: ack.through });
  return withValue(state, path, value);
}
function withValue(parent, [key, ...rest], value) {
  if (key === void 0) return value;
  const next = Array.isArray(parent) ? [...parent] : { ...isDoc(parent) ? parent : {} };
  setMember(next, key, withValue(member(parent, key), rest, value));
  return next;
}

// clients/js/src/sync/standing.ts
async function checkStanding(run) {
  const epoch = run.epoch ?? "";
  const { stale, why, ver } = await run.send(get("/api/save/status", { epoch }));
  run.due.check = false;
  if (!stale) return ver;
  const detail = why === "open" ? "the realm was opened somewhere else" : `the server changed the save (${why})`;
  throw new GrantlaneError("stale_epoch", detail, { problem: { why } });
}

// clients/js/src/sync/grants.ts
async function drain(run) {
  const grants = [];
  for (let more = true; more; ) {
    const after = grants.at(-1)?.seq ?? run.copy.ack?.through ?? 0;
    const page = await run.send(get("/api/grants/pending", { after }));
    grants.push(...page.grants);
    more = page.more;
  }
  const { through, also } = run.copy.ack ?? { through: 0, also: [] };
  const known = /* @__PURE__ */ new Set([...also, ...grants.map((grant) => grant.seq)]);
  if ([...known].some((seq) => seq > through + known.size)) await checkStanding(run);
  run.due.drain = false;
  applyGrants(run, grants, true);
}
async function claimTimeAway(run) {
  const names = run.copy.shape?.offline_rewards ?? [];
  if (names.length) {
    const { rewards } = await run.send(get("/api/rewards"));
    for (const name of names.filter((each) => rewards[each]?.ready)) {
      run.due.drain = true;
      try {
        await run.send(
          post(`/api/claim/${encodeURIComponent(name)}`, { epoch: run.epoch, request_id: randomId() })
        );
      } catch (error) {
        if (!hasCode(error, "not_ready", "locked", "rule_failed")) throw error;
        if (error.code === "rule_failed") run.game.report(error);
      }
    }
  }
  run.due.away = false;
}
function applyGrants(run, grants, complete) {
  const fresh = grants.filter((grant) => !covers(run.copy.ack, grant.seq));
  const open3 = complete ? grants.map((grant) => grant.seq) : void 0;
  let stuck = null;
  let applied = [];
  try {
    const state = run.mirror.current();
    let draft = fresh.length ? clone(state) : state;
    for (const grant of fresh) {
      try {
        applyOne(run, draft, grant);
        applied.push(grant);
      } catch (cause) {
        stuck ??= failure("hook_failed", `the grant ${grant.gid} could not be applied`, cause);
        draft = clone(state);
        for (const each of applied) applyOne(run, draft, each);
      }
    }
    if (fresh.length && !equal(run.mirror.current(), state)) {
      run.mirror.commit(state);
      throw new Error("a hook changed the game's own state, and not the draft that it was given");
    }
    const ack = acking(
      run.copy.ack,
      applied.map((grant) => grant.seq),
      open3
    );
    if (JSON.stringify(ack) !== JSON.stringify(run.copy.ack)) run.mirror.commit(draft, { ack });
  } catch (cause) {
    stuck = failure("hook_failed", "grants could not be applied", cause);
    applied = [];
  }
  if (stuck && stuck.message !== run.stuck?.message) run.game.report(stuck);
  if (stuck || complete) run.stuck = stuck;
  for (const grant of applied) run.game.tell("onReward", () => run.game.settings.onReward?.(grant));
}
function applyOne(run, draft, offered) {
  const grant = clone(offered);
  const { addItem, applyExtra } = run.game.settings;
  const inventory = run.copy.shape?.inventory ?? null;
  removeItems(draft, inventory, grant.removes);
  const claimed = new Set(run.copy.claims.map((claim) => String(claim.uid)));
  let held2 = null;
  for (const { state, place, ...minted } of grant.items) {
    held2 ??= uidsIn(draft, inventory);
    if (held2.has(minted.uid) || claimed.has(minted.uid)) continue;
    const item = state ?? { ...minted, [inventory?.uid ?? "uid"]: minted.uid };
    if (!(inventory && place && putBack(draft, inventory, place, item))) {
      if (addItem) addItem(draft, item);
      else addToFirstBag(draft, inventory, item);
    }
    if (state) held2 = null;
  }
  if (Object.keys(grant.extra).length) {
    if (!applyExtra) throw new Error("it has an `extra`, and there is no `applyExtra`");
    applyExtra(draft, grant.extra, grant);
  }
}

// clients/js/src/sync/outbox.ts
var SPAWN_WAIT_MS = 3e4;
var SPAWN_TRIES = 20;
var isBattle = (entry) => entry.path === "/api/battle";
function nextEntry(run) {
  const holding = performance.now() < run.held.until;
  const waits = (entry) => isBattle(entry) && (run.refusal || holding && run.held.ids.has(entry.id));
  return run.copy.outbox.find((entry) => !waits(entry));
}
function editEntry(run, id, changes) {
  run.update({
    outbox: run.copy.outbox.map((entry) => entry.id === id ? { ...entry, ...changes } : entry)
  });
}
function finishEntry(run, { id }, outcome) {
  run.update({ outbox: run.copy.outbox.filter((entry) => entry.id !== id) });
  for (const ids of [run.covered, run.prompt, run.held.ids]) ids.delete(id);
  const waiter = run.host.waiters.take(id);
  if (!(outcome instanceof GrantlaneError)) waiter?.resolve(outcome);
  else if (waiter) waiter.reject(outcome);
  else run.game.report(outcome);
}
async function sendEntry(run, entry) {
  if (entry !== run.copy.outbox[0] && !entry.overtook) editEntry(run, entry.id, { overtook: true });
  await run.flush();
  let answer;
  try {
    answer = await run.send(post(entry.path, { ...entry.body, epoch: run.epoch }));
  } catch (error) {
    if (!isFinal(error)) throw error;
    return finishEntry(run, entry, error);
  }
  if (isBattle(entry) && !run.prompt.has(entry.id) && requeue(run, entry, answer.reason)) return;
  if (answer.grant && answer.replayed) {
    await drain(run);
  } else if (answer.grant) {
    applyGrants(run, [answer.grant], false);
    run.due.drain ||= Boolean(run.copy.ack?.also.length);
  }
  finishEntry(run, entry, answer);
}
function requeue(run, entry, reason) {
  const late = (each) => isBattle(each) && !run.prompt.has(each.id);
  const tries = entry.tries ?? 0;
  if (reason === "rate_cap" && !entry.rechained) {
    const chain = `late-${randomId(8)}`;
    const move = (each) => late(each) && !each.overtook && each.body.chain === entry.body.chain ? { ...each, body: { ...each.body, chain } } : each;
    run.update({ outbox: run.copy.outbox.map(move) });
    editEntry(run, entry.id, { body: { ...entry.body, chain, event_id: randomId() }, rechained: true });
    return true;
  }
  if (reason === "spawn_budget" && tries < SPAWN_TRIES) {
    editEntry(run, entry.id, { body: { ...entry.body, event_id: randomId() }, tries: tries + 1 });
    const ids = new Set(run.copy.outbox.filter(late).map((each) => each.id));
    run.held = { ids, until: performance.now() + SPAWN_WAIT_MS };
    return true;
  }
  return false;
}

// clients/js/src/sync/dismantle.ts
var isDismantle = (entry) => entry.path === "/api/dismantle";
function sealedEntry(run) {
  return run.copy.outbox.find((entry) => entry.seal);
}
function seal(run, entry, epoch) {
  editEntry(run, entry.id, { seal: { epoch, base_ver: run.copy.base.ver } });
}
async function recoverDismantle(run) {
  const entry = sealedEntry(run);
  try {
    if (entry) await sendDismantle(run, entry);
  } catch (error) {
    if (!entry || !hasCode(error, "stale_epoch")) throw error;
    editEntry(run, entry.id, { seal: null });
  }
}
async function sendDismantle(run, entry) {
  await run.flush();
  let answer;
  try {
    answer = await run.send(post(entry.path, { ...entry.body, ...entry.seal }));
  } catch (error) {
    if (!isFinal(error)) throw error;
    return finishEntry(run, entry, error);
  }
  try {
    const draft = clone(run.mirror.current());
    removeItems(draft, run.copy.shape?.inventory ?? null, entry.body.uids);
    run.mirror.commit(draft);
  } catch (error) {
    run.game.report(error);
  }
  const { state, base } = run.copy;
  run.update({ base: baseOf(answer.ver, patchedText(base, answer.patch), state) });
  if (answer.grant && run.epoch) applyGrants(run, [answer.grant], false);
  finishEntry(run, entry, answer);
}

// clients/js/src/ui/dom.ts
var THEME = `
:host { all: initial; color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif;
  --paper: #fff; --ink: #1b1f27; --soft: #566072; --line: #d5d9e2; --card: #f5f6f9;
  --accent: #2952cc; --on-accent: #fff; --good: #16803d; --warn: #b45f06; --bad: #c62828; }
@media (prefers-color-scheme: dark) {
  :host { --paper: #1d212b; --ink: #eef0f5; --soft: #a9b1c2; --line: #3b4252; --card: #272c39;
    --accent: #9db4ff; --on-accent: #10172e; --good: #5fd48a; --warn: #f2b45c; --bad: #ff8a80; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
button { min-height: 44px; padding: 0 16px; border: 1px solid transparent; border-radius: 10px; font: inherit;
  font-weight: 600; color: var(--on-accent); background: var(--accent); cursor: pointer; }
button:hover { filter: brightness(1.1); }
button:disabled { opacity: 0.6; cursor: progress; }
button:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
`;
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
function mount(tag, css, content2, signal) {
  const host = document.createElement(tag);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(THEME + css);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  root.append(content2);
  host.lang = "en";
  document.documentElement.append(host);
  signal.addEventListener("abort", () => host.remove());
}

// clients/js/src/ui/wording.ts
var LONGEST_VALUE = 120;
var REFUSALS = {
  too_large: { title: "Not saved: the save is too large", text: "Your progress is only on this device." },
  client_outdated: { title: "Not saved: this version is too old", text: "Reload or update the game." },
  signed_out: {
    title: "Not saved: you were signed out",
    text: "Log in to get your account back. Playing here starts a new one, without its items and currency.",
    action: "takeOver"
  },
  storage_failed: { title: "This device cannot store progress", text: "Stay online, or free some space." },
  hook_failed: {
    title: "The game hit an error",
    text: "Some progress or a reward is waiting. Try reloading."
  }
};
function noticeFor({ state, code, detail, nearLimit }) {
  switch (state) {
    case "saved":
    case "saving":
      return {
        title: state === "saved" ? "Saved" : "Saving\u2026",
        text: nearLimit ? "The save is almost full." : void 0
      };
    case "offline":
      return { title: "Offline", text: "Progress is kept on this device." };
    case "conflict":
      return { title: "Not saved: choose a save" };
    case "elsewhere":
      return code === "other_tab" ? { title: "Open in another tab", text: "Nothing you do here is saved.", action: "takeOver" } : {
        title: "Not saving here",
        text: sentence(detail?.split(";")[0].replace("realm", "game")),
        action: "takeOver"
      };
    case "refused": {
      const action = code === "save_rejected" || code === "bad_ack" ? "revert" : void 0;
      return REFUSALS[code ?? ""] ?? { title: "Not saved", text: sentence(detail), action };
    }
  }
}
function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
function sentence(text = "") {
  return capital(text).replace(/\.?$/, ".");
}
function labelFor(pointer) {
  const words = parse(pointer).join(" ").replaceAll("_", " ");
  return capital(words.replace(/(\p{Ll})(\p{Lu})/gu, (_, a, b) => `${a} ${b.toLowerCase()}`));
}
function valueText(value) {
  if (value === void 0 || value === null || value === "") return "\u2014";
  const letters = [...typeof value === "string" ? value : JSON.stringify(value)];
  return letters.length > LONGEST_VALUE ? `${letters.slice(0, LONGEST_VALUE).join("")}\u2026` : letters.join("");
}
function timeAgo(at, now) {
  const seconds = (Date.parse(now) - Date.parse(at)) / 1e3;
  const units = [
    ["day", 86400],
    ["hour", 3600],
    ["minute", 60]
  ];
  const found = units.find(([, length]) => seconds >= length);
  if (!found) return "just now";
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / found[1]), found[0]);
}

// clients/js/src/ui/dialog.ts
var CSS = `
dialog { width: min(600px, 100vw - 24px); max-width: none; max-height: calc(100dvh - 24px); padding: 24px;
  border: 1px solid var(--line); border-radius: 18px; color: var(--ink); background: var(--paper);
  box-shadow: 0 20px 60px #0006; }
dialog::backdrop { background: #0b0e14b3; }
h2 { margin: 0; font-size: 21px; line-height: 1.25; outline: none; }
h3 { margin: 0; font-size: 16px; }
p { margin: 6px 0 0; color: var(--soft); overflow-wrap: anywhere; }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 12px; margin-top: 18px; }
section { display: flex; flex-direction: column; min-width: 0; padding: 16px; border: 1px solid var(--line);
  border-radius: 14px; background: var(--card); }
section p { margin-top: 2px; font-size: 13px; }
time { display: block; }
dl { flex: 1; margin: 10px 0 12px; }
dl div { display: flex; justify-content: space-between; gap: 12px; padding: 6px 0; border-top: 1px solid var(--line); }
dt { flex: none; max-width: 50%; color: var(--soft); overflow-wrap: anywhere; }
dd { min-width: 0; margin: 0; text-align: end; overflow-wrap: anywhere; unicode-bidi: isolate; }
.differs dd { font-weight: 700; }
@media (max-width: 520px) {
  dialog { padding: 18px 16px; }
  .sides { grid-template-columns: 1fr; margin-top: 14px; }
  section { padding: 14px; }
}
`;
var SIDES = {
  mine: { name: "On this device", button: "Keep this device's save" },
  theirs: { name: "In the cloud", button: "Keep the cloud save" }
};
function askPlayer(conflict, signal) {
  return new Promise((choose) => {
    if (signal.aborted) return;
    const why = conflict.path ? `\u201C${labelFor(conflict.path)}\u201D is lower on this device than in the cloud.` : "This device and the cloud have different progress.";
    const dialog = element(
      "dialog",
      { part: "dialog", "aria-labelledby": "title", "aria-describedby": "why" },
      // The focus starts on no button, so a key that was meant for the game chooses nothing.
      element("h2", { id: "title", tabindex: "-1", autofocus: "" }, "Which save do you want to keep?"),
      element("p", { id: "why" }, `${why} The save that you keep replaces the other.`),
      element("div", { class: "sides" }, side(conflict, "mine", choose), side(conflict, "theirs", choose))
    );
    dialog.oncancel = (event) => event.preventDefault();
    dialog.onclose = () => signal.aborted || dialog.showModal();
    dialog.onkeydown = dialog.onkeyup = (event) => event.stopPropagation();
    signal.addEventListener("abort", () => dialog.close());
    mount("grantlane-conflict", CSS, dialog, signal);
    dialog.showModal();
  });
}
function side(conflict, which, choose) {
  const { mine, theirs, now } = conflict;
  const { summary, at } = conflict[which];
  const rows = Object.keys({ ...mine.summary, ...theirs.summary }).map((pointer) => {
    const differs = JSON.stringify(mine.summary[pointer]) !== JSON.stringify(theirs.summary[pointer]);
    const cells = [element("dt", {}, labelFor(pointer)), element("dd", {}, valueText(summary[pointer]))];
    return element("div", differs ? { class: "differs" } : {}, ...cells);
  });
  const date = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const when = at ? [`Played ${timeAgo(at, now)}`, element("time", { datetime: at }, date(at))] : ["No save"];
  const button = element("button", { type: "button", part: "button" }, SIDES[which].button);
  button.onclick = () => choose(which);
  return element(
    "section",
    { "aria-labelledby": which },
    element("h3", { id: which }, SIDES[which].name),
    element("p", {}, ...when),
    element("dl", {}, ...rows),
    button
  );
}

// clients/js/src/sync/lineage.ts
var LINKS = 8;
var LINK = /^[0-9a-f]{8}-[0-9a-f]{12}$/;
function linksOf(writeId) {
  return (writeId ?? "").split(".").filter((link) => LINK.test(link));
}
function newWriteId({ writer, lineage }) {
  const others = lineage.filter((link) => !link.startsWith(writer));
  return [`${writer}-${randomId(6)}`, ...others].slice(0, LINKS).join(".");
}
function buildsOn(storedId, ownId) {
  return linksOf(storedId).includes(linksOf(ownId)[0]);
}

// clients/js/src/sync/conflict.ts
function takeTheirs(run, stored2) {
  const { shape } = run.copy;
  const state = stored2.data ?? run.game.fresh();
  run.update({
    state,
    ack: stored2.data && shape && ackIn(state, shape),
    base: baseFrom(stored2, state),
    generation: stored2.generation,
    changedAt: stored2.saved_at ? Date.parse(stored2.saved_at) - run.skew : Date.now(),
    lineage: linksOf(stored2.write_id),
    claims: [],
    force: false,
    flights: []
  });
  run.mirror.attached = false;
  run.inStep = true;
  run.refusal = null;
  run.due.drain = true;
}
async function resolveConflict(run, error) {
  const { current, yours, path } = error.problem;
  const played = Math.min(run.copy.changedAt + run.skew, Date.parse(yours.received_at));
  const conflict = {
    code: error.code,
    ...path !== void 0 && { path },
    now: yours.received_at,
    mine: { summary: yours.summary, at: new Date(played).toISOString(), state: clone(run.copy.state) },
    theirs: { summary: current.summary, at: current.saved_at, state: clone(current.data) }
  };
  run.inStep = false;
  run.refusal = run.trouble = null;
  run.prompt.clear();
  const asking = new AbortController();
  const choice = await new Promise((resolve) => {
    const choose = (chosen) => {
      if (!asking.signal.aborted) run.conflict = null;
      asking.abort();
      resolve(chosen);
    };
    run.conflict = { code: error.code, choose };
    for (const tell of run.onConflict) tell();
    run.life.signal.addEventListener("abort", () => choose("mine"), { signal: asking.signal });
    run.host.changed();
    void ask(run, conflict, asking.signal).then(choose);
  });
  run.life.signal.throwIfAborted();
  if (choice === "theirs") return takeTheirs(run, current);
  run.update({ base: { ver: current.ver, state: null }, generation: current.generation, force: true });
  run.due.save = true;
}
async function ask(run, conflict, signal) {
  const { onConflict } = run.game.settings;
  if (onConflict) {
    try {
      const choice = await onConflict(conflict);
      if (choice === "mine" || choice === "theirs") return choice;
      throw new Error('it must give "mine" or "theirs"');
    } catch (cause) {
      run.game.report(failure("hook_failed", "`onConflict` failed", cause));
    }
  }
  return askPlayer(conflict, signal);
}

// clients/js/src/json/crc32.ts
var TABLE = new Int32Array(8 * 256);
for (let at = 0; at < TABLE.length; at++) {
  let crc = at < 256 ? at : TABLE[at - 256];
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 3988292384 ^ crc >>> 1 : crc >>> 1;
  TABLE[at] = crc;
}
var PIECE_BYTES = 16384;
function crc32(text) {
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(PIECE_BYTES);
  const view = new DataView(bytes.buffer);
  let crc = -1;
  for (let at = 0; at < text.length; ) {
    const { read: read2, written } = encoder.encodeInto(text.slice(at, at + PIECE_BYTES), bytes);
    crc = advanced(crc, view, written, TABLE);
    at += read2;
  }
  return ~crc >>> 0;
}
function advanced(crc, view, length, table) {
  let at = 0;
  for (; at + 8 <= length; at += 8) {
    const low = crc ^ view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    crc = table[1792 + (low & 255)] ^ table[1536 + (low >>> 8 & 255)] ^ table[1280 + (low >>> 16 & 255)] ^ table[1024 + (low >>> 24)] ^ table[768 + (high & 255)] ^ table[512 + (high >>> 8 & 255)] ^ table[256 + (high >>> 16 & 255)] ^ table[high >>> 24];
  }
  for (; at < length; at++) crc = table[(crc ^ view.getUint8(at)) & 255] ^ crc >>> 8;
  return crc;
}

// clients/js/src/sync/flights.ts
var MOST_CLAIMS = 1e4;
var MOST_EDITS = 1e5;
function launched(copy, base, { epoch, schema, takesEdits }) {
  const { state, force } = copy;
  if (equal(base.state, state) && !copy.claims.length && !force) return null;
  const claims = copy.claims.slice(0, MOST_CLAIMS);
  const id = newWriteId(copy);
  const envelope = {
    epoch,
    base_ver: base.ver,
    write_id: id,
    schema,
    ...force && { force },
    ...claims.length > 0 && { consume: claims }
  };
  const { method, fields } = content(takesEdits ? storedText(base) : null, textOf(state));
  const body = `${JSON.stringify(envelope).slice(0, -1)},${fields}}`;
  const flight = { id, method, body, claims, force };
  return {
    ...copy,
    flights: [...copy.flights, flight],
    claims: copy.claims.slice(MOST_CLAIMS),
    force: false
  };
}
function content(old, text) {
  const whole = `"data":${text}`;
  const edits = old === null ? null : editsBetween(old, text);
  if (edits && edits.length <= 3 * MOST_EDITS) {
    const fields = `"edits":${JSON.stringify(edits)},"crc32":${crc32(text)}`;
    if (byteLength(fields) < byteLength(whole)) return { method: "PATCH", fields };
  }
  return { method: "POST", fields: whole };
}
function landed(copy, ver = copy.base.ver + 1) {
  const [flight, ...flights] = copy.flights;
  return { ...copy, flights, base: baseOf(ver, textAfter(copy.base, flight), copy.state) };
}
function textAfter(base, flight) {
  const { data, edits, patch } = JSON.parse(flight.body);
  if (data) return JSON.stringify(data);
  if (!edits) return patchedText(base, patch);
  const old = storedText(base);
  return old && edited(old, edits);
}
function grounded(copy) {
  return {
    ...copy,
    flights: [],
    claims: [...copy.flights.flatMap((flight) => flight.claims), ...copy.claims],
    force: copy.force || copy.flights.some((flight) => flight.force)
  };
}

// clients/js/src/sync/opening.ts
async function open2(run) {
  run.epoch = run.halt = null;
  await bindAccount(run);
  const { schema } = run.game.settings;
  run.openId ??= randomId();
  const shape = await run.send(get("/api/game"));
  const opened = await run.send(post("/api/save/open", { request_id: run.openId, schema }));
  run.skew = Date.parse(opened.server_time) - Date.now();
  await recoverDismantle(run);
  run.mirror.capture();
  const ack = !run.copy.shape && opened.data ? ackIn(run.copy.state, shape) : run.copy.ack;
  run.update({ shape, ack, state: stamped(run.copy.state, { shape, ack }) });
  run.refusal = null;
  reconcile(run, opened);
  run.epoch = opened.epoch;
  run.openId = null;
  run.reverting = false;
  run.bytes = opened.data ? byteLength(JSON.stringify(opened.data)) : 0;
  run.covered.clear();
  Object.assign(run.due, { save: true, drain: true, check: false, away: true });
}
async function bindAccount(run) {
  const { storageKey, login, schema } = run.game.settings;
  const { account_id: account2 } = await run.session.logIn();
  run.life.signal.throwIfAborted();
  if (run.copy.account === account2) return;
  if (run.copy.account !== null && login) {
    run.host.wrongAccount(account2);
    run.life.signal.throwIfAborted();
  }
  if (run.copy.account !== null && !run.copy.deleting && !run.startsAnew) {
    throw new GrantlaneError("signed_out", "this device's login no longer leads to its account");
  }
  run.startsAnew = false;
  await changeIdentity(storageKey, ({ known }) => ({ known: { ...known, [account2]: run.session.deviceId } }));
  run.mirror.capture();
  const copy = grounded(run.copy);
  if (copy.deleting) {
    run.update(newCopy(run.game.fresh(), schema));
    run.mirror.attached = false;
  } else if (copy.account !== null) {
    const outbox = copy.outbox.map((entry) => ({ ...entry, seal: null }));
    const state = stamped(copy.state, { ...copy, ack: null });
    run.update({ ...copy, generation: null, base: { ver: 0, state: null }, outbox, ack: null, state });
    run.mirror.attached = false;
  }
  run.update({ account: account2 });
  if (copy.account !== null) run.mirror.attach();
}
function reconcile(run, opened) {
  if (run.copy.generation !== null && opened.generation > run.copy.generation) {
    const reset = new GrantlaneError("reset", "support reset the save, so this device's copy was dropped");
    takeTheirs(run, opened);
    run.update({ outbox: [] });
    run.host.waiters.abandon(reset);
    return run.game.report(reset);
  }
  if (run.reverting) return takeTheirs(run, opened);
  let { copy } = run;
  const last = copy.flights.findLastIndex((flight) => buildsOn(opened.write_id, flight.id));
  const newest = copy.flights[last]?.id === opened.write_id;
  for (let each = 0; each <= last; each++) copy = landed(copy);
  copy = grounded(copy);
  run.update(copy);
  const { ver, state: base } = copy.base;
  const lost = opened.lost ?? [];
  const ahead = lost.some((range) => range.after_ver < ver && ver < range.before_ver);
  const restoredWhole = lost.some((range) => range.after_ver === ver && range.before_ver === opened.ver);
  const neverSaved = ver === 0 && !opened.data;
  const untouched = ver === 0 ? equal(copy.state, run.game.fresh()) : equal(copy.state, base);
  if (newest || ver === opened.ver || restoredWhole || neverSaved || equal(copy.state, opened.data)) {
    run.update({ base: baseFrom(opened, copy.state), generation: opened.generation });
    run.inStep = true;
  } else if (untouched && !ahead && !copy.claims.length && !copy.force) {
    takeTheirs(run, opened);
  } else {
    run.update({ base: { ver, state: null } });
    run.inStep = false;
  }
}

// clients/js/src/sync/saving.ts
var WANTS_A_PATCH = "missing required field `patch`";
function startSave(run, epoch) {
  run.due.save = false;
  run.mirror.capture();
  const { copy } = run;
  const head = nextEntry(run);
  run.covering = copy.outbox.filter((entry) => isBattle(entry) || entry === head).map((entry) => entry.id);
  run.attempted = copy.state;
  const next = launched(copy, copy.base, run.terms(epoch));
  if (next) return run.update(next);
  if (run.unsaved) run.update({ base: baseOf(copy.base.ver, storedText(copy.base), copy.state) });
  stored(run);
}
async function sendFlight(run) {
  const { id, method, body } = run.copy.flights[0];
  await run.flush();
  const sent = { id, awaited: true };
  run.sent = sent;
  let answer;
  try {
    answer = await run.send({ method, path: "/api/save", body });
  } catch (error) {
    if (!isFinal(error)) throw error;
    if (hasCode(error, "bad_request") && error.message.includes(WANTS_A_PATCH)) return await giveUpEdits(run);
    return await refused(run, method, error);
  } finally {
    sent.awaited = false;
    run.attemptedAt = performance.now();
  }
  run.update(landed(run.copy, answer.ver));
  run.bytes = answer.bytes;
  run.due.drain ||= answer.pending > 0 || !run.inStep;
  run.inStep = true;
  stored(run);
}
async function giveUpEdits(run) {
  run.host.takesEdits = false;
  const hasLanded = await checkStanding(run) > run.copy.base.ver;
  run.update(hasLanded ? landed(run.copy) : grounded(run.copy));
  run.due.drain ||= hasLanded;
  run.due.save = true;
}
function stored(run) {
  run.refusal = null;
  for (const id of run.covering) run.covered.add(id);
}
async function refused(run, method, error) {
  run.update(grounded(run.copy));
  const conflict = ["version_conflict", "regression"].includes(error.code);
  if (method === "PATCH" && (conflict || hasCode(error, "bad_patch"))) {
    run.update({ base: { ver: run.copy.base.ver, state: null } });
    run.due.save = true;
  } else if (conflict) {
    await resolveConflict(run, error);
  } else {
    if (run.refusal?.code !== error.code) run.game.report(error);
    run.refusal = error;
    run.prompt.clear();
  }
}

// clients/js/src/sync/steps.ts
function nextStep(run) {
  const { epoch, due, inStep } = run;
  if (run.halt && !run.reverting) return null;
  if (!epoch || run.reverting) return () => open2(run);
  if (!run.mirror.attached) return () => attach(run);
  if (due.away) return () => claimTimeAway(run);
  if (run.copy.flights.length) return () => sendFlight(run);
  const sealed = sealedEntry(run);
  if (sealed) return () => sendDismantle(run, sealed);
  if (due.check) return () => checkStanding(run);
  if (due.drain && inStep) return () => drain(run);
  const entry = inStep ? nextEntry(run) : void 0;
  const needsSave = entry && !run.covered.has(entry.id) && !run.refusal;
  if (due.save || needsSave) return () => startSave(run, epoch);
  if (!entry) return null;
  return isDismantle(entry) ? () => seal(run, entry, epoch) : () => sendEntry(run, entry);
}
function attach(run) {
  run.mirror.attach();
  run.trouble = null;
}

// clients/js/src/sync/engine.ts
var CAPTURE_MS = 1e3;
var CAPTURE_SHARE = 20;
var POLL_MS = 3e4;
var SLEEP_MS = 3e4;
var REFUSED_SLOWDOWN = 6;
var FIRST_RETRY_MS = 500;
var LAST_RETRY_MS = 3e4;
var START_MS2 = 3e3;
var Engine = class {
  constructor(run) {
    this.run = run;
    run.life.signal.addEventListener("abort", () => clearTimeout(this.timer));
  }
  run;
  working = null;
  timer = 0;
  failures = 0;
  retryAt = 0;
  /** The server's Retry-After, which even the game's own `save` must respect. */
  notBefore = 0;
  polledAt = performance.now();
  awakeAt = Date.now();
  eager = false;
  started = () => {
  };
  /** Resolves once the game has its state: the server's, if that comes in time, or else the device's. */
  async start() {
    await new Promise((resolve) => {
      this.started = resolve;
      setTimeout(resolve, START_MS2);
      void this.work().then(resolve);
    });
    if (this.run.ended) return;
    this.schedule(0);
    this.run.mirror.attach();
  }
  /** Works now, until the acks of whatever arrives are saved too, or the player must choose. */
  hurry() {
    const { run } = this;
    run.due.save = this.eager = true;
    this.retryAt = 0;
    return new Promise((resolve) => {
      const done = () => {
        run.onConflict.delete(done);
        resolve();
      };
      if (run.conflict) return done();
      run.onConflict.add(done);
      void this.work().then(done);
    });
  }
  /** Resolves when no step is left, or one fails. */
  work() {
    return this.working ??= Promise.resolve().then(() => this.loop());
  }
  poll() {
    this.polledAt = performance.now();
    this.run.due.check = this.run.due.drain = true;
  }
  /** The wall clock is compared only with itself: the monotonic one may stand still during sleep. */
  noticeSleep() {
    if (Date.now() - this.awakeAt > SLEEP_MS) {
      this.run.due.away = true;
      this.poll();
    }
    this.awakeAt = Date.now();
  }
  async loop() {
    const { run } = this;
    run.mirror.capture();
    while (!run.ended && performance.now() >= Math.max(this.retryAt, this.notBefore)) {
      this.noticeSleep();
      const step = nextStep(run);
      if (!step) break;
      const { ack } = run.copy;
      try {
        await step();
        if (this.eager && run.copy.ack !== ack) run.due.save = true;
        if (!run.trouble) this.failures = 0;
      } catch (cause) {
        if (!run.ended) this.fail(failure("internal", "the SDK failed", cause));
      }
      if (run.epoch) this.started();
      run.host.changed();
    }
    run.reverting = this.eager = false;
    this.working = null;
    run.host.changed();
  }
  fail(error) {
    const { run } = this;
    run.prompt.clear();
    run.reverting = false;
    if (["stale_epoch", "client_outdated", "signed_out"].includes(error.code)) {
      run.halt = error;
      return;
    }
    if (error.code === "account_changed") run.epoch = run.openId = null;
    if (error.code === "account_changed" && !this.failures++) return;
    if (!isTransient(error) && error.code !== run.trouble?.code) run.game.report(error);
    run.trouble = error;
    const wait = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.failures++) * (0.5 + Math.random() / 2);
    this.retryAt = performance.now() + wait;
    this.notBefore = performance.now() + Number(error.problem.retry_after ?? 0) * 1e3;
  }
  schedule(cost) {
    const period = Math.min(CAPTURE_MS, this.run.game.settings.autosaveSeconds * 1e3);
    this.timer = setTimeout(
      () => this.tick(),
      Math.max(period, Math.min(cost * CAPTURE_SHARE, SLEEP_MS / 2))
    );
  }
  tick() {
    const { run } = this;
    const now = performance.now();
    this.noticeSleep();
    run.mirror.capture();
    this.schedule(performance.now() - now);
    if (run.journal.error) void run.flush();
    const pause2 = run.game.settings.autosaveSeconds * 1e3 * (run.refusal ? REFUSED_SLOWDOWN : 1);
    const news = run.refusal ? run.copy.state !== run.attempted : run.unsaved;
    if (news && now - run.attemptedAt >= pause2 && !run.copy.flights.length) run.due.save = true;
    if (now - this.polledAt >= POLL_MS) this.poll();
    if (nextStep(run)) void this.work();
    run.host.changed();
  }
};

// clients/js/src/sync/mirror.ts
var Mirror = class {
  constructor(game, journal, update) {
    this.game = game;
    this.journal = journal;
    this.update = update;
  }
  game;
  journal;
  update;
  /** Whether the game holds this copy's state. Until it does, what it holds is not progress. */
  attached = false;
  /** Why the state could not be read. */
  error = null;
  lastText = "";
  attach() {
    if (this.attached) return;
    this.game.put(this.journal.copy.state);
    this.attached = true;
    this.lastText = "";
    this.capture(false);
  }
  /** Reads the game's state into the copy. */
  capture(played = true) {
    if (!this.attached) return;
    let text;
    try {
      text = this.game.text();
      this.error = null;
    } catch (error) {
      if (!this.error) this.game.report(error);
      this.error = error;
      return;
    }
    if (text === this.lastText) return;
    this.lastText = text;
    const { copy } = this.journal;
    const state = stamped(JSON.parse(text), copy);
    if (!equal(state, copy.state)) this.update({ state, changedAt: played ? Date.now() : copy.changedAt });
  }
  /** The state as it is now, to base a change on. */
  current() {
    this.capture();
    if (this.error) throw this.error;
    return this.journal.copy.state;
  }
  /** Changes the copy and the game together, or neither. */
  commit(state, changes = {}) {
    const before = this.journal.copy;
    const next = { ...changes, state: stamped(state, { ...before, ...changes }) };
    const { attached } = this;
    this.update(next);
    this.attached = false;
    try {
      if (attached) this.attach();
    } catch (error) {
      this.update(Object.fromEntries(Object.keys(next).map((key) => [key, before[key]])));
      this.attached = true;
      throw error;
    }
  }
};

// clients/js/src/sync/run.ts
var Run = class {
  constructor(host, session, journal) {
    this.host = host;
    this.session = session;
    this.journal = journal;
    this.game = host.game;
    this.mirror = new Mirror(host.game, journal, (changes) => this.update(changes));
  }
  host;
  session;
  journal;
  mirror;
  game;
  life = new AbortController();
  epoch = null;
  /** Kept until an open is answered, so that a repeat takes nothing over. */
  openId = null;
  /** The next open drops unsent progress. */
  reverting = false;
  /** The player agrees to go on as a new account. */
  startsAnew = false;
  /** The copy follows the stored save. Otherwise only a save may be sent, to bring up the conflict. */
  inStep = false;
  due = { save: false, drain: false, check: false, away: false };
  /** The server's clock less the device's, only for showing a time. */
  skew = 0;
  bytes = 0;
  /** The state that was last offered to the server, and when that ended. */
  attempted = null;
  attemptedAt = performance.now();
  /** The flight that has been handed to the browser, and whether its answer is still awaited. */
  sent = null;
  /** Entries whose gate may be read: the state that they were made in is stored. */
  covered = /* @__PURE__ */ new Set();
  covering = [];
  /** Entries that never had to wait for the connection. */
  prompt = /* @__PURE__ */ new Set();
  /** Battles that wait for the spawn budget. */
  held = { ids: /* @__PURE__ */ new Set(), until: 0 };
  /** Nothing is sent until the player asks. */
  halt = null;
  conflict = null;
  /** Calls that need not wait for the player, once a conflict comes up. */
  onConflict = /* @__PURE__ */ new Set();
  /** Why the last save was refused. */
  refusal = null;
  /** Why a grant stays pending. */
  stuck = null;
  /** Why the last step failed. It is tried again. */
  trouble = null;
  storageFailing = false;
  get copy() {
    return this.journal.copy;
  }
  get ended() {
    return this.life.signal.aborted;
  }
  /** By identity, which is cheap: a save that finds them equal makes them one object. */
  get unsaved() {
    const { state, base, claims, force } = this.copy;
    return state !== base.state || claims.length > 0 || force;
  }
  terms(epoch) {
    return { epoch, schema: this.game.settings.schema, takesEdits: this.host.takesEdits };
  }
  /** Updates made with no await between them are stored as one. */
  update(changes) {
    if (this.ended) return;
    this.journal.copy = { ...this.copy, ...changes };
    void this.flush();
  }
  async flush() {
    await this.journal.flush();
    const { error } = this.journal;
    if (this.ended) return;
    if (error?.code === "other_tab") return this.host.ousted();
    if (error && !this.storageFailing) this.game.report(error);
    this.storageFailing = error !== null;
    this.host.changed();
  }
  /** Throws once the run has ended, so no step goes on after that. */
  async send(call) {
    try {
      const answer = await this.session.send({ ...call, signal: this.life.signal }, this.copy.account);
      this.trouble = null;
      return answer;
    } catch (error) {
      if (isFinal(error)) this.trouble = null;
      throw error;
    } finally {
      this.life.signal.throwIfAborted();
    }
  }
};

// clients/js/src/sync/status.ts
var NEAR_LIMIT = 0.8;
function statusFor(error, nearLimit = false) {
  const elsewhere = error.code === "other_tab" || error.code === "stale_epoch";
  const state = elsewhere ? "elsewhere" : isTransient(error) ? "offline" : "refused";
  return { state, code: error.code, detail: error.message, nearLimit };
}
function statusOf(run) {
  const { shape, flights, outbox } = run.copy;
  const nearLimit = shape !== null && run.bytes > shape.save_bytes * NEAR_LIMIT;
  if (run.conflict) {
    return { state: "conflict", code: run.conflict.code, detail: "two saves disagree", nearLimit };
  }
  const error = run.halt ?? run.mirror.error ?? run.refusal ?? run.journal.error ?? run.trouble ?? run.stuck;
  if (error) return statusFor(error, nearLimit);
  const busy = !run.epoch || run.unsaved || flights.length > 0 || outbox.length > 0;
  return { state: busy ? "saving" : "saved", nearLimit };
}

// clients/js/src/sync/waiters.ts
var Waiters = class {
  byEntry = /* @__PURE__ */ new Map();
  wait(id, pick) {
    const waiter = {};
    const promise = new Promise((resolve, reject) => {
      waiter.resolve = (answer) => resolve(pick(answer));
      waiter.reject = reject;
    });
    this.byEntry.set(id, Object.assign(waiter, { promise }));
    return promise;
  }
  take(id) {
    const waiter = this.byEntry.get(id);
    this.byEntry.delete(id);
    return waiter;
  }
  /** The status already tells of this, so a call that nobody awaits raises no unhandled rejection. */
  abandon(error) {
    for (const waiter of this.byEntry.values()) {
      waiter.promise.catch(() => {
      });
      waiter.reject(error);
    }
    this.byEntry.clear();
  }
};

// clients/js/src/client.ts
var Client = class {
  constructor(settings) {
    this.settings = settings;
    this.game = new Game(settings);
    this.tabs = new Tabs(`grantlane ${settings.storageKey} ${settings.realm}`, () => this.ousted());
  }
  settings;
  game;
  waiters = new Waiters();
  life = new AbortController();
  session;
  engine = null;
  /** Why there is no engine, unless one is starting. */
  absence = null;
  onStatus = () => {
  };
  takesEdits = true;
  tabs;
  told = "";
  moves = Promise.resolve();
  get status() {
    if (this.engine) return statusOf(this.engine.run);
    return this.absence ? statusFor(this.absence) : { state: "saving", nearLimit: false };
  }
  changed() {
    const { status } = this;
    if (this.life.signal.aborted || JSON.stringify(status) === this.told) return;
    this.told = JSON.stringify(status);
    this.onStatus(status);
    this.game.tell("onStatus", () => this.settings.onStatus?.(status));
  }
  /** The engine, for a call that writes. */
  owner() {
    if (this.engine) return this.engine;
    throw this.absence ?? new GrantlaneError("loading", "the save is being loaded");
  }
  read(call) {
    return this.session.send(call);
  }
  /** A keyed write: through the outbox, after a save, and with its grant applied. `body` holds the key. */
  write(path, body, pick) {
    try {
      const engine = this.owner();
      const { id } = enqueue(engine.run, path, body);
      void engine.work();
      return this.waiters.wait(id, pick);
    } catch (cause) {
      return Promise.reject(failure("bad_request", "the request is not JSON", cause));
    }
  }
  /** Takes the realm from another tab only if it `insist`s. */
  start(insist) {
    return this.inTurn(() => this.begin(insist));
  }
  /** Stores what is unsent, and lets go. */
  stop(why) {
    return this.inTurn(async () => {
      await this.end(why);
      this.waiters.abandon(why);
      this.tabs.release();
    });
  }
  /** Lets go at once, for a page that is closing or entering the back-forward cache. */
  suspend() {
    void this.end(null);
    this.tabs.release();
  }
  /** Ends the run, changes who the device is, and starts again. */
  switchTo(change, between) {
    return this.inTurn(async () => {
      await this.end(null);
      this.waiters.abandon(new GrantlaneError("account_changed", "the write waits for its own account"));
      try {
        await changeIdentity(this.settings.storageKey, change);
        await between?.();
      } finally {
        await this.begin(true);
      }
    });
  }
  ousted() {
    if (!this.life.signal.aborted) void this.stop(otherTab());
  }
  wrongAccount(account2) {
    void this.end(null);
    this.switchTo(({ known }) => ({ deviceId: known[account2] ?? randomId() })).catch(
      (error) => this.game.report(error)
    );
  }
  /** Resolves once no start, stop or switch is under way. */
  async steady() {
    for (let moves = null; moves !== this.moves; ) await (moves = this.moves);
  }
  inTurn(move) {
    const done = this.moves.then(move);
    this.moves = done.catch(() => {
    });
    return done;
  }
  async end(why) {
    const run = this.engine?.run;
    run?.mirror.capture();
    run?.life.abort();
    this.engine = null;
    this.absence = why;
    this.changed();
    await run?.journal.flush();
    if (run?.journal.error?.code === "storage_failed") this.game.report(run.journal.error);
  }
  async begin(insist) {
    if (this.engine || this.life.signal.aborted) return;
    try {
      const owned = await this.tabs.acquire(insist);
      await (owned ? this.load() : this.look());
    } catch (cause) {
      const error = failure("storage_failed", "the save could not be loaded", cause);
      await this.end(error);
      this.tabs.release();
      throw error;
    }
    this.changed();
  }
  /** A tab that does not own the realm shows the device's copy, and writes nothing. */
  async look() {
    const { storageKey, realm, schema } = this.settings;
    const { deviceId } = await readIdentity(storageKey);
    this.session = new Session(this.settings, deviceId);
    this.absence = otherTab();
    const copy = await Journal.peek([storageKey, deviceId, realm]);
    if (copy && copy.schema <= schema) this.game.put(copy.state);
    else if (this.game.textOrNull() === null) this.game.put(this.game.fresh());
  }
  async load() {
    const { storageKey, realm, schema } = this.settings;
    const { deviceId, realms } = await readIdentity(storageKey);
    const address = [storageKey, deviceId, realm];
    this.session = new Session(this.settings, deviceId);
    const converting = !realms.includes(realm) && this.settings.get() != null;
    const first = newCopy(converting ? JSON.parse(this.game.text()) : this.game.fresh(), schema);
    const journal = await Journal.claim(address, first);
    if (!realms.includes(realm))
      await changeIdentity(storageKey, (now) => ({ realms: [...now.realms, realm] }));
    if (journal.copy.schema > schema) {
      this.absence = new GrantlaneError(
        "client_outdated",
        "a newer build made this device's save; update the game"
      );
      return this.tabs.release();
    }
    const run = new Run(this, this.session, journal);
    if (journal.copy.schema < schema) run.update({ schema });
    run.mirror.attached = converting && journal.copy === first;
    this.absence = null;
    this.engine = new Engine(run);
    await this.engine.start();
  }
};

// clients/js/src/economy.ts
function economy(client) {
  const field = async (path, name) => (await client.read(get(path)))[name];
  const keyed = (body) => ({ ...body, request_id: randomId() });
  const granted = (path, body) => client.write(path, body, (answer) => answer.grant);
  return {
    battle: (encounter, { won = true, chain = "main" } = {}) => client.write(
      "/api/battle",
      { event_id: randomId(), chain, encounter, won },
      ({ credited, reason, grant, replay, events }) => ({
        credited,
        reason,
        grant,
        ...replay && { replay, events }
      })
    ),
    wallet: () => field("/api/wallet", "balances"),
    ledger: (query) => client.read(get("/api/wallet/ledger", query)),
    shop: () => field("/api/shop", "offers"),
    buy: (offer, count) => granted("/api/shop/buy", keyed({ offer, count })),
    spend: (currency, extra) => granted("/api/spend", keyed({ currency, extra })),
    rewards: () => field("/api/rewards", "rewards"),
    claim: (reward) => granted(`/api/claim/${encodeURIComponent(reward)}`, keyed({})),
    hatch: (egg) => granted("/api/hatch", keyed({ uid: String(egg) })),
    breed: (parents) => client.write(
      "/api/breed",
      keyed({ parents: parents.map(String) }),
      (answer) => answer.breeding
    ),
    breedings: () => field("/api/breed", "breedings"),
    collect: (id) => granted("/api/breed/collect", { id }),
    dismantle: (uids, reason) => granted("/api/dismantle", keyed({ uids, reason }))
  };
}

// clients/js/src/sync/closing.ts
var KEEPALIVE_CAP = 65536;
function lastSave(run) {
  run.mirror.capture();
  const flights = lastFlights(run);
  run.journal.leaveNote();
  for (const { method, body } of flights) {
    const call = { method, path: "/api/save", body, closing: true };
    exchange(run.game.settings, call, run.session.token?.token).catch(() => {
    });
  }
}
function lastFlights(run) {
  const { epoch, sent } = run;
  if (!epoch || run.halt || !run.inStep || run.due.away || sealedEntry(run)) return [];
  if (run.session.token?.account_id !== run.copy.account) return [];
  if (run.copy.flights[0]?.id !== sent?.id) run.update(grounded(run.copy));
  const { copy } = run;
  const base = copy.flights.length ? landed(copy).base : copy.base;
  const next = launched(copy, base, run.terms(epoch)) ?? copy;
  const leaving = next.flights.filter((flight) => !(flight.id === sent?.id && sent.awaited));
  if (leaving.reduce((bytes, flight) => bytes + byteLength(flight.body), 0) > KEEPALIVE_CAP) return [];
  run.update(next);
  return leaving;
}

// clients/js/src/page.ts
function watchPage(client) {
  const options = { signal: client.life.signal };
  let suspended = false;
  const onVisibility = () => {
    const { engine } = client;
    if (!engine) return;
    engine.run.mirror.capture();
    if (document.hidden) engine.run.journal.leaveNote();
    else engine.poll();
    void engine.hurry();
  };
  const onHide = () => {
    const { engine } = client;
    if (!engine) return;
    engine.noticeSleep();
    lastSave(engine.run);
    client.suspend();
    suspended = true;
  };
  const onShow = () => {
    if (suspended) client.start(false).catch((error) => client.game.report(error));
    suspended = false;
  };
  document.addEventListener("visibilitychange", onVisibility, options);
  addEventListener("pagehide", onHide, options);
  addEventListener("pageshow", onShow, options);
  addEventListener("online", () => void client.engine?.hurry(), options);
}

// clients/js/src/pvp.ts
var POLL_SECONDS = 1;
var JOIN_TRIES = 3;
function pvp(client) {
  const ask2 = (door, body, tries = Infinity) => patiently(() => client.read(post(`/api/pvp/${door}`, body)), tries, client.life.signal);
  return {
    queues: async () => (await client.read(get("/api/pvp"))).queues,
    async find(queue, search = {}) {
      const { match } = await queueUp(client, ask2, queue, search);
      return match ? follow(client, ask2, match, search) : null;
    }
  };
}
async function queueUp(client, ask2, queue, search) {
  const { onReadyCheck = () => true, onTicket, signal } = search;
  let ticket = await ask2("join", { queue, request_id: randomId() }, JOIN_TRIES);
  let question = null;
  for (; ; ) {
    client.game.tell("onTicket", () => onTicket?.(ticket));
    if (ticket.status !== "queued" && ticket.status !== "ready_check") return ticket;
    const { seconds } = ticket;
    if (ticket.status === "queued" || ticket.accepted) question = null;
    else if (!question) {
      const asking = {
        asked: (async () => onReadyCheck(seconds ?? 0))().then(
          (answer2) => asking.answer = Boolean(answer2),
          (cause) => {
            asking.answer = false;
            client.game.report(failure("hook_failed", "`onReadyCheck` failed", cause));
          }
        )
      };
      question = asking;
    }
    if (!signal?.aborted) await Promise.race([pause(POLL_SECONDS), ...question ? [question.asked] : []]);
    const answer = question?.answer;
    if (answer) question = null;
    const door = signal?.aborted || answer === false ? "cancel" : answer ? "accept" : "poll";
    ticket = await ask2(door, { queue, ticket: ticket.ticket });
  }
}
async function follow(client, ask2, id, { onChange }) {
  let state;
  let last = Promise.resolve();
  let hasLeft = false;
  async function exchange2(door, body) {
    const before = state?.turns ?? [];
    const { more, ...answer } = await ask2(door, {
      ...body,
      match: id,
      after: before.length
    });
    const isNews = ["report", "opponent_report"].some((name) => answer[name] !== state?.[name]);
    const hasChanged = isNews || answer.turns.length > 0 || Boolean(answer.settled) !== Boolean(state?.settled);
    const now = state = { ...answer, turns: [...before, ...answer.turns] };
    if (more) return exchange2("match", {});
    if (hasChanged) client.game.tell("onChange", () => onChange?.(now));
    return now;
  }
  function inTurn(door, body) {
    const next = last.then(() => exchange2(door, body()));
    last = next.catch(() => {
    });
    return next;
  }
  async function watch(first2) {
    const isOff = () => hasLeft || client.life.signal.aborted;
    try {
      while (!(state ?? first2).settled && !isOff()) {
        await pause(POLL_SECONDS);
        if (!isOff()) await inTurn("match", () => ({}));
      }
    } catch (cause) {
      if (!isOff()) client.game.report(failure("internal", "the match could not be followed", cause));
    }
    return (state ?? first2).settled;
  }
  const first = await inTurn("match", () => ({}));
  return {
    get state() {
      return state ?? first;
    },
    ended: watch(first),
    send: async (data) => void await inTurn("turn", () => ({ number: (state ?? first).sent + 1, data })),
    report: async (result2) => void await inTurn("report", () => ({ result: result2 })),
    leave: () => void (hasLeft = true)
  };
}

// clients/js/src/ui/badge.ts
var CSS2 = `
.badge { position: fixed; z-index: 2147483647; display: flex; align-items: center; gap: 8px;
  inset: var(--grantlane-badge-inset, auto max(12px, env(safe-area-inset-right)) max(12px, env(safe-area-inset-bottom)) auto);
  max-width: min(420px, 100vw - 24px); padding: 4px 12px 4px 10px; border: 1px solid var(--line); border-radius: 14px;
  font-size: 13px; color: var(--ink); background: var(--paper); box-shadow: 0 2px 10px #0003;
  pointer-events: none; --tone: var(--good); }
.badge.wide { gap: 12px; padding: 10px 14px; font-size: 14px; border-color: var(--tone); }
.badge::before { content: ""; flex: none; width: 9px; height: 9px; border-radius: 50%; background: var(--tone); }
[data-state="saving"] { --tone: var(--soft); }
[data-state="offline"], [data-state="elsewhere"], [data-state="saved"].wide { --tone: var(--warn); }
[data-state="refused"], [data-state="conflict"] { --tone: var(--bad); }
.words { min-width: 0; overflow-wrap: anywhere; }
strong { display: block; font-weight: 600; }
span { color: var(--soft); }
button { flex: none; pointer-events: auto; }
@media print { .badge { display: none; } }
`;
var ACTIONS = { takeOver: "Play here", revert: "Go back" };
var REVERT_WARNING = "Go back to the last save? Your progress since then will be lost.";
function showBadge(lane, signal) {
  const title = element("strong");
  const text = element("span");
  const words = element("div", { class: "words", role: "status" }, title, text);
  const button = element("button", { type: "button", part: "button" });
  const badge = element("div", { class: "badge", part: "badge", hidden: "" }, words, button);
  let action;
  let wasCalm = true;
  button.onclick = async () => {
    if (!action || action === "revert" && !confirm(REVERT_WARNING)) return;
    button.disabled = true;
    await lane[action]().finally(() => button.disabled = false);
  };
  mount("grantlane-badge", CSS2, badge, signal);
  return (status) => {
    const notice = noticeFor(status);
    const calm = status.state === "saved" || status.state === "saving";
    words.ariaLive = calm && wasCalm ? "off" : "polite";
    wasCalm = calm;
    action = notice.action;
    title.textContent = notice.title;
    text.textContent = notice.text ?? "";
    button.textContent = action ? ACTIONS[action] : "";
    button.hidden = !action;
    badge.hidden = false;
    badge.dataset.state = status.state;
    badge.classList.toggle("wide", notice.text !== void 0);
  };
}

// clients/js/src/lane.ts
var CLOSE_MS = 3e3;
async function connect(options) {
  const client = new Client(settle(options));
  const lane = laneOf(client);
  if (client.settings.badge) client.onStatus = showBadge(lane, client.life.signal);
  watchPage(client);
  try {
    await client.start(false);
    await client.steady();
  } catch (error) {
    client.life.abort();
    throw error;
  }
  return lane;
}
function laneOf(client) {
  async function save() {
    await client.steady();
    const { engine } = client;
    engine?.run.mirror.capture();
    await engine?.hurry();
    await engine?.run.flush();
    return client.status;
  }
  return {
    ...economy(client),
    account: account(client),
    boards: boards(client),
    tiles: tiles(client),
    pvp: pvp(client),
    arena: arena(client, save),
    get status() {
      return client.status;
    },
    save,
    drain() {
      client.engine?.poll();
      return save();
    },
    consume(uid, reason) {
      consume(client.owner().run, uid, reason);
    },
    async takeOver() {
      await client.start(true);
      const { engine } = client;
      if (engine) engine.run.startsAnew = engine.run.halt?.code === "signed_out";
      if (engine && !engine.run.halt) {
        engine.poll();
        await engine.hurry();
      }
      if (engine?.run.halt) reopen(engine.run);
      return save();
    },
    async freshStart(state) {
      if (client.owner().run.copy.outbox.length) await save();
      freshStart(client.owner().run, state);
      return save();
    },
    async revert() {
      const { run } = client.owner();
      if (run.conflict) run.conflict.choose("theirs");
      else run.reverting = true;
      return save();
    },
    async close() {
      if (client.life.signal.aborted) return;
      await Promise.race([save(), new Promise((resolve) => setTimeout(resolve, CLOSE_MS))]);
      client.life.abort();
      await client.stop(new GrantlaneError("closed", "the lane is closed"));
    }
  };
}
export {
  GrantlaneError,
  connect
};
