export { GrantlaneError } from "./errors.js";
export { connect } from "./lane.js";
export type * from "./types.js";
export type * from "./wire.js";
