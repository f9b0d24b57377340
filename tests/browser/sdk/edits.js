// Edits the tiny game's state at random. After each round, the stored save must equal it.
/* global state, lane */
// eslint-disable-next-line @typescript-eslint/no-unused-expressions
async ([seed, rounds]) => {
  const below = (bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  const pick = (list) => list[below(list.length)];
  const KEYS = [
    "a",
    "b",
    "",
    "0",
    "01",
    "-",
    "a/b",
    "~0",
    "~1",
    "*",
    "__proto__",
    "length",
    "uid",
    "é\0",
    "\ud800",
  ];
  const LEAVES = [0, 1, 1, -1.5, 1e21, "", "1", "😀", "😁", "\ufeff", "\udc00", true, false, null];
  const several = (make) => Array.from({ length: below(7) }, make);
  const value = (depth) => {
    const kind = depth ? below(4) : 0;
    if (kind < 2) return pick(LEAVES);
    if (kind === 2) return several(() => value(depth - 1));
    return Object.fromEntries(several(() => [pick(KEYS), value(depth - 1)]));
  };
  const containers = (node) =>
    node && typeof node === "object" ? [node, ...Object.values(node).flatMap(containers)] : [];
  const put = (node, key, member) =>
    Object.defineProperty(node, key, { value: member, enumerable: true, writable: true, configurable: true });
  const edit = (node) => {
    if (!Array.isArray(node)) return below(3) ? put(node, pick(KEYS), value(2)) : delete node[pick(KEYS)];
    const at = () => below(node.length + 1);
    return pick([
      () => node.splice(at(), below(3), ...several(() => value(1))),
      () => node.splice(at(), 0, ...node.splice(at(), 2)),
      () => node.splice(at(), 1),
      () => node.reverse(),
    ])();
  };
  const canonical = (node) =>
    JSON.stringify(node, (_, each) =>
      each && typeof each === "object" && !Array.isArray(each)
        ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))
        : each,
    );

  // Long members make it cheaper to edit a list than to replace it.
  const long = (index) => ({ uid: index % 25, text: "x".repeat(200), more: value(1) });
  state.ballast = "x".repeat(50000);
  state.lists = { items: Array.from({ length: 40 }, (_, index) => long(index)), rest: [value(3), {}] };
  await lane.save();
  for (let round = 0; round < rounds; round++) {
    const { items, rest } = state.lists;
    for (let edits = 1 + below(4); edits--;)
      edit(pick([items, pick(containers(items)), pick(containers(rest))]));
    items.splice(below(items.length + 1), 0, long(round));
    const status = await lane.save();
    if (status.state !== "saved" || canonical(JSON.parse(await window.storedText())) !== canonical(state))
      return { round, status };
  }
  return null;
};
