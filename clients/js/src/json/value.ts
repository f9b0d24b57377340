export type Json = null | boolean | number | string | Json[] | Doc;
export interface Doc {
  [key: string]: Json;
}
export type Container = Json[] | Doc;

const BEYOND_ASCII = /[\u0080-\uffff]/;

export function isDoc(value: unknown): value is Doc {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null;
}

/** A copy as JSON would give it, in which no two places share an object. */
export function clone<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}

export function byteLength(text: string): number {
  return BEYOND_ASCII.test(text) ? new TextEncoder().encode(text).length : text.length;
}

/** Own members only: a player may well name something `constructor`. */
export function member(parent: Json | undefined, key: string): Json | undefined {
  return isContainer(parent) && Object.hasOwn(parent, key) ? (parent as Doc)[key] : undefined;
}

/** Plain assignment to `__proto__` would set the prototype, and store nothing. */
export function setMember(parent: Container, key: string, value: Json): void {
  Object.defineProperty(parent, key, { value, writable: true, enumerable: true, configurable: true });
}

export function removeMember(parent: Container, key: string): void {
  if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
}
