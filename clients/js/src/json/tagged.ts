/** A spelling in JSON for the values that games most often hold and JSON cannot. Stored saves depend on it. */

import { hasToJson, kindOf } from "./unsavable.js";
import { type Json, isDoc } from "./value.js";

// The server reads this as a number, so `grow_only` goes on guarding a value that has overflowed.
const INFINITY = "+Infinity";
const TAG = "$type";
const TYPED = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
];

type Entries = [string, unknown][];

const tag = (type: string, value: unknown) => ({ [TAG]: type, value });
const mapped = (object: object, change: (value: unknown) => unknown) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** What has no spelling stays as it is, for the SDK to refuse. `atLoop` stands in where an object contains itself. */
export function withTags(state: unknown, atLoop: (value: object) => unknown = (value) => value): unknown {
  const parents = new Set<object>();

  function encode(value: unknown): unknown {
    if (value === Infinity) return INFINITY;
    if (value === INFINITY) return tag("String", value);
    if (typeof value === "number" && !Number.isFinite(value)) return tag("Number", String(value));
    if (typeof value === "bigint") return tag("BigInt", String(value));
    if (typeof value !== "object" || value === null) return value;
    if (parents.has(value)) return atLoop(value);
    parents.add(value);
    const encoded = encodeObject(value);
    parents.delete(value);
    return encoded;
  }

  function encodeObject(value: object): unknown {
    const kind = kindOf(value);
    if (kind === "Date") return tag(kind, encode(Number(value)));
    if (hasToJson(value)) return encode(value.toJSON());
    if (Array.isArray(value)) {
      return !value.length && Object.keys(value).length
        ? tag(kind, mapped(value, encode))
        : value.map(encode);
    }
    if (["Set", "Map", ...TYPED.map((each) => each.name)].includes(kind)) {
      return tag(kind, [...(value as Iterable<unknown>)].map(encode));
    }
    if (kind !== "Object" && !Object.keys(value).length) return value;
    return Object.hasOwn(value, TAG) ? tag("Object", encode(Object.entries(value))) : mapped(value, encode);
  }

  return encode(state);
}

export function withoutTags(saved: unknown): unknown {
  if (saved === INFINITY) return Infinity;
  if (Array.isArray(saved)) return saved.map(withoutTags);
  if (!isDoc(saved)) return saved;
  const type: Json | undefined = saved[TAG];
  if (type === "String") return saved.value;
  const make = typeof type === "string" && Object.hasOwn(saved, "value") ? makerOf(type) : undefined;
  return make ? make(withoutTags(saved.value) as never) : mapped(saved, withoutTags);
}

function makerOf(type: string): ((value: never) => unknown) | undefined {
  const Typed = TYPED.find((each) => each.name === type) as (new (values: number[]) => unknown) | undefined;
  if (Typed) return (values: number[]) => new Typed(values);
  return new Map<string, (value: never) => unknown>([
    ["Number", (text: string) => Number(text)],
    ["BigInt", (text: string) => BigInt(text)],
    ["Date", (time: number) => new Date(time)],
    ["Set", (values: unknown[]) => new Set(values)],
    ["Map", (entries: Entries) => new Map(entries)],
    ["Array", (members: object) => Object.assign([], members)],
    ["Object", (entries: Entries) => Object.fromEntries(entries)],
  ]).get(type);
}

/**
 * An `encode` and a `decode` that keep `Infinity`, `NaN`, a `BigInt`, a `Date`, a `Set`, a `Map` and a typed array.
 * Spread it into the options of `connect`.
 */
export const tagged = {
  encode: (state: unknown): unknown => withTags(state),
  decode: <S>(saved: unknown): S => withoutTags(saved) as S,
};
