/** Sends the requests of the API page at /schema. It is no part of the console, and never sees an ops key. */

/** @typedef {Record<string, any>} Schema */

const KEYS = ["request_id", "write_id", "event_id", "device_id"];
/** @type {Record<string, unknown>} */
const EMPTY = { string: "", integer: 0, number: 0, boolean: true, array: [], object: {} };

const login = /** @type {HTMLFormElement} */ (document.getElementById("player"));
const token = /** @type {HTMLInputElement} */ (login.elements.namedItem("token"));
/** @type {Promise<Schema>} */
const described = fetch("/schema/openapi.json").then((answer) => answer.json());
/** What the last answers said, for the next body. */
const held = { epoch: "", base_ver: 0 };

const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("");

/**
 * A value of this shape, with only what is required.
 * @param {Schema} schema
 * @param {Schema} shapes
 * @returns {unknown}
 */
function sample(schema, shapes, name = "") {
  if (KEYS.includes(name)) return newKey();
  if (name === "epoch" || name === "base_ver") return held[name];
  if (!schema.$ref) return schema.enum?.[0] ?? schema.minimum ?? EMPTY[[schema.type].flat()[0]] ?? null;
  const { properties, required } = shapes[schema.$ref.split("/").pop()];
  return Object.fromEntries(
    required.map((/** @type {string} */ each) => [each, sample(properties[each], shapes, each)]),
  );
}

/**
 * Shows the answer under the form, and says whether it was a success.
 * @param {HTMLFormElement} form
 * @param {string} method
 * @param {string} target
 * @param {string} [body]
 */
async function send(form, method, target, body) {
  const output = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  output.value = "Sending...";
  try {
    const answer = await fetch(target, { method, body, headers: { authorization: `Bearer ${token.value}` } });
    const text = await answer.text();
    output.value = `${answer.status} ${text}`;
    if (!answer.ok) return false;
    const said = JSON.parse(text);
    token.value = said.token ?? token.value;
    held.epoch = said.epoch ?? held.epoch;
    held.base_ver = said.ver ?? held.base_ver;
    return true;
  } catch (error) {
    output.value = `The request failed: ${error}`;
    return false;
  }
}

login.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await send(login, "POST", "/api/auth/device", JSON.stringify({ device_id: newKey() }))) {
    await send(login, "POST", "/api/save/open", "{}");
  }
});

for (const details of document.querySelectorAll("details")) {
  const form = /** @type {HTMLFormElement} */ (details.querySelector("form"));
  const { method = "", path = "" } = form.dataset;
  const body = form.querySelector("textarea");
  let offered = "";

  // Each opening offers new keys, unless the body has been edited. Sending twice shows a replay.
  details.addEventListener("toggle", async () => {
    const { paths, components } = await described;
    if (!body || !details.open || body.value !== offered) return;
    const { schema } = paths[path][method].requestBody.content["application/json"];
    body.value = offered = JSON.stringify(sample(schema, components.schemas), null, 2);
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const query = new URLSearchParams();
    let target = path;
    for (const { name, value } of form.querySelectorAll("input")) {
      if (path.includes(`{${name}}`)) target = target.replace(`{${name}}`, encodeURIComponent(value));
      else if (value) query.set(name, value);
    }
    void send(form, method.toUpperCase(), `${target}?${query}`, body?.value);
  });
}
