export { GrantlaneError } from "./errors.js";
export { connect } from "./lane.js";
export type * from "./types.js";
export type * from "./wire.js";
export type { Board, BoardEntry, BoardPage, Boards, Deal, OwnTiles, Standing, Tile, TilePage, Tiles, } from "./boards.js";
export type { Arena, Fight, Lobby, LogEntry } from "./arena.js";
export type { Match, MatchState, Pvp, Result, Search, Settled, Ticket } from "./pvp.js";
