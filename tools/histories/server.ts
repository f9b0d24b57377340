/** The real server, as one history's account meets it. Each request tells it the history's time. */

import { randomUUID } from "node:crypto";
import { Agent, request } from "node:http";
import type { Reply, Request } from "../../clients/js/src/machine/ports.js";
import type { Save } from "./game.js";
import type { Timeline } from "./timeline.js";

export interface Address {
  port: number;
  opsKey: string;
}

export interface Kept {
  id: number;
  why: string;
  data: Save;
}

export interface PastGrant {
  seq: number;
  gid: string;
  state: string;
  extra: object;
}

const agent = new Agent({ keepAlive: true });

export class Server {
  /** New in each run, so that a seed can be played again on the same database. */
  readonly deviceId = randomUUID();
  private account = "";
  private token = "";

  constructor(
    private readonly address: Address,
    private readonly time: Timeline,
  ) {}

  async signUp(): Promise<void> {
    const body = { device_id: this.deviceId };
    const answer = await this.ask<{ account_id: string; token: string }>("/api/auth/device", "", body);
    ({ account_id: this.account, token: this.token } = answer);
  }

  send({ method, target: path, body, token }: Request): Promise<Reply> {
    // No two requests share an instant.
    const headers = { "History-Time": ++this.time.now, ...(token && { Authorization: `Bearer ${token}` }) };
    return new Promise((resolve, reject) => {
      const options = { host: "127.0.0.1", port: this.address.port, agent, method, path, headers };
      const sent = request(options, (answer) => {
        let text = "";
        answer.setEncoding("utf8").on("data", (chunk) => (text += chunk));
        answer.on("error", reject);
        answer.on("end", () => resolve({ status: answer.statusCode ?? 0, text, retryAfter: 0 }));
      });
      sent.on("error", reject).end(body);
    });
  }

  ops<T>(door: string, body?: object, query = ""): Promise<T> {
    return this.ask(`/api/ops/${door}?account=${this.account}${query}`, this.address.opsKey, body);
  }

  stored(): Promise<{ ver: number; data: Save | null }> {
    return this.ask("/api/save", this.token);
  }

  async history(): Promise<Kept[]> {
    const { versions } = await this.ops<{ versions: { id: number }[] }>("history");
    const copies: Kept[] = [];
    for (const { id } of versions) copies.push(await this.ops("version", undefined, `&id=${id}`));
    return copies;
  }

  async grants(): Promise<PastGrant[]> {
    const grants: PastGrant[] = [];
    for (let more = true; more;) {
      const query = `&limit=100&before=${grants.at(-1)?.seq ?? Number.MAX_SAFE_INTEGER}`;
      const page = await this.ops<{ grants: PastGrant[]; more: boolean }>("grants", undefined, query);
      grants.push(...page.grants);
      more = page.more;
    }
    return grants;
  }

  /** Gives the function that puts the account's rows back. */
  async snapshot(): Promise<() => Promise<unknown>> {
    const rows = await this.ask<object>("/host/snapshot", "", { account: this.account });
    return () => this.ask("/host/rewind", "", { account: this.account, rows });
  }

  private async ask<T>(target: string, token: string, body?: object): Promise<T> {
    const method = body ? "POST" : "GET";
    const { status, text } = await this.send({ method, target, token, body: JSON.stringify(body) });
    if (status !== 200) throw new Error(`${method} ${target} got ${status}: ${text}`);
    return JSON.parse(text) as T;
  }
}
