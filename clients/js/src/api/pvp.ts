/** Live matches. The SDK does the polling, and reads no clock: the server says how many seconds are left. */

import type { Client } from "../machine/client.js";
import { failure, hasCode } from "../errors.js";
import type { Call } from "../machine/net/http.js";
import { pause, patiently } from "../machine/net/patience.js";
import { get, post } from "../machine/net/session.js";
import type { Player, Rating } from "../wire.js";

const POLL_SECONDS = 1;
// A player who is not online should hear so, and not wait in a queue that they never joined.
const JOIN_TRIES = 3;

export type Result = "win" | "loss" | "draw";

export interface Ticket {
  ticket: string;
  status: "queued" | "ready_check" | "matched" | "done" | "cancelled" | "expired";
  /** What is left of the lease, or of the ready check. */
  seconds: number | null;
  accepted: boolean;
  match: string | null;
}

export interface Settled {
  ending: "agreed" | "conceded" | "disputed" | "overruled" | "judged" | "late" | "silence" | "abandoned";
  /** Null if no rating moved. */
  result: Result | null;
  rating_change: number;
}

export interface MatchState {
  match: string;
  side: 0 | 1;
  opponent: Player;
  seed: string;
  /** All so far, of both sides. The opponent's `data` is their word: check it. */
  turns: { seq: number; side: 0 | 1; data: Record<string, unknown> }[];
  sent: number;
  report: Result | null;
  /** Once this is set, report within `seconds`, or theirs stands. */
  opponent_report: Result | null;
  seconds: number | null;
  settled: Settled | null;
  /** Where the game judges the match: the side that is on the clock, and what it had left at the last poll. */
  to_move: 0 | 1 | null;
  move_seconds: number | null;
}

export interface Match {
  readonly state: MatchState;
  /** Null if the player left or switched accounts, or the lane was closed, before it settled. */
  readonly ended: Promise<Settled | null>;
  send(data: object): Promise<void>;
  report(result: Result): Promise<void>;
  /** Stops polling. To the server that is silence, which loses. */
  leave(): void;
}

export interface Search {
  /** Asks the player, who has that many seconds. By default it accepts. */
  onReadyCheck?: (seconds: number) => boolean | Promise<boolean>;
  /** Hears each answer about the ticket. A ready check that the other side dodges goes back to `queued`. */
  onTicket?: (ticket: Ticket) => void;
  /** Hears of each new turn and report, and of the end. */
  onChange?: (state: MatchState) => void;
  /** Cancels the search. */
  signal?: AbortSignal;
}

export interface Pvp {
  queues(): Promise<Record<string, { record: Rating; ticket: Ticket | null }>>;
  /** Null if the ticket was cancelled or expired. After a reload, it picks up the ticket or match that was on. */
  find(queue: string, search?: Search): Promise<Match | null>;
  /** As `find`, but it never joins. It also gives the last match if that has ended, so the player can be told how. */
  resume(queue: string, search?: Search): Promise<Match | null>;
}

type Question = { answer?: boolean; asked: Promise<unknown> };
type Queues = Awaited<ReturnType<Pvp["queues"]>>;
/** With no `body`, it lists the queues. */
type Ask = <T>(door: string, body: object | null, tries?: number) => Promise<T>;

export function pvp(client: Client): Pvp {
  /** `start` gives the ticket. All that follows is asked as the account that has it, or not at all. */
  async function seek(
    queue: string,
    search: Search,
    start: (ask: Ask) => Promise<Ticket | null | undefined>,
  ) {
    let owner: string | undefined;
    const send = async <T>(call: Call) => {
      const { session } = client;
      return session.send<T>(call, (owner ??= (await session.logIn()).account_id));
    };
    const ask: Ask = (door, body, tries = Infinity) => {
      const call = body ? post(`/api/pvp/${door}`, body) : get("/api/pvp");
      return patiently(client.ports.clock, () => send(call), tries, client.life.signal);
    };
    try {
      const ticket = await start(ask);
      const match = ticket && (await queueUp(client, ask, queue, ticket, search)).match;
      return match ? await follow(client, ask, match, search) : null;
    } catch (error) {
      if (hasCode(error, "account_changed")) return null;
      throw error;
    }
  }

  return {
    queues: async () => (await client.read<{ queues: Queues }>(get("/api/pvp"))).queues,
    find: (queue, search = {}) =>
      seek(queue, search, (ask) => ask("join", { queue, request_id: client.newKey() }, JOIN_TRIES)),
    resume: (queue, search = {}) =>
      seek(
        queue,
        search,
        async (ask) => (await ask<{ queues: Queues }>("", null, JOIN_TRIES)).queues[queue]?.ticket,
      ).catch((error: unknown) => {
        // The last match is so old that the server has forgotten it.
        if (hasCode(error, "not_found")) return null;
        throw error;
      }),
  };
}

async function queueUp(
  client: Client,
  ask: Ask,
  queue: string,
  ticket: Ticket,
  search: Search,
): Promise<Ticket> {
  const { onReadyCheck = () => true, onTicket, signal } = search;
  // The player's answer to the present ready check. Polling goes on while they think.
  let question: Question | null = null;
  for (;;) {
    client.game.tell("onTicket", () => onTicket?.(ticket));
    if (ticket.status !== "queued" && ticket.status !== "ready_check") return ticket;
    const { seconds } = ticket;
    if (ticket.status === "queued" || ticket.accepted) question = null;
    else if (!question) {
      const asking: Question = {
        asked: (async () => onReadyCheck(seconds ?? 0))().then(
          (answer) => (asking.answer = Boolean(answer)),
          (cause) => {
            asking.answer = false;
            client.game.report(failure("hook_failed", "`onReadyCheck` failed", cause));
          },
        ),
      };
      question = asking;
    }
    if (!signal?.aborted)
      await Promise.race([pause(client.ports.clock, POLL_SECONDS), ...(question ? [question.asked] : [])]);
    const answer: boolean | undefined = question?.answer;
    if (answer) question = null;
    const door = signal?.aborted || answer === false ? "cancel" : answer ? "accept" : "poll";
    ticket = await ask(door, { queue, ticket: ticket.ticket });
  }
}

async function follow(client: Client, ask: Ask, id: string, { onChange }: Search): Promise<Match> {
  let state: MatchState | undefined;
  let last: Promise<unknown> = Promise.resolve();
  let hasLeft = false;

  async function exchange(door: string, body: object): Promise<MatchState> {
    const before = state?.turns ?? [];
    const { more, ...answer } = await ask<MatchState & { more: boolean }>(door, {
      ...body,
      match: id,
      after: before.length,
    });
    const isNews = (["report", "opponent_report"] as const).some((name) => answer[name] !== state?.[name]);
    const hasChanged =
      isNews || answer.turns.length > 0 || Boolean(answer.settled) !== Boolean(state?.settled);
    const now = (state = { ...answer, turns: [...before, ...answer.turns] });
    if (more) return exchange("match", {});
    if (hasChanged) client.game.tell("onChange", () => onChange?.(now));
    return now;
  }

  /** One at a time, so that each knows the turns and the count that the one before it brought. */
  function inTurn(door: string, body: () => object): Promise<MatchState> {
    const next = last.then(() => exchange(door, body()));
    last = next.catch(() => {});
    return next;
  }

  async function watch(first: MatchState): Promise<Settled | null> {
    const isOff = () => hasLeft || client.life.signal.aborted;
    try {
      while (!(state ?? first).settled && !isOff()) {
        await pause(client.ports.clock, POLL_SECONDS);
        if (!isOff()) await inTurn("match", () => ({}));
      }
    } catch (cause) {
      if (!isOff() && !hasCode(cause, "account_changed"))
        client.game.report(failure("internal", "the match could not be followed", cause));
    }
    return (state ?? first).settled;
  }

  const first = await inTurn("match", () => ({}));
  return {
    get state() {
      return state ?? first;
    },
    ended: watch(first),
    send: async (data) => void (await inTurn("turn", () => ({ number: (state ?? first).sent + 1, data }))),
    report: async (result) => void (await inTurn("report", () => ({ result }))),
    leave: () => void (hasLeft = true),
  };
}
