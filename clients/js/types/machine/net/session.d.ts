/** Requests as one player. The token lives only in memory, and is fetched again when it is refused. */
import type { Network } from "../ports.js";
import { type Settings } from "../settings.js";
import type { Login } from "../types.js";
import type { Token } from "./answers.js";
import { type Call } from "./http.js";
/** The last step of the login's route, and its body. */
export declare function credentials(login: Login | {
    recoveryCode: string;
}): [kind: string, body: object];
export declare class Session {
    private readonly settings;
    private readonly network;
    readonly deviceId: string;
    token: Token | null;
    private loggingIn;
    constructor(settings: Settings, network: Network, deviceId: string);
    /** One request, with this token or none. */
    exchange<T>(call: Call<T>, token?: string): Promise<T>;
    logIn(): Promise<Token>;
    /** With `account`, the request is made as that account or not at all. */
    send<T>(call: Call<T>, account?: string | null): Promise<T>;
    private fetchToken;
}
