/** Logins. A device stays logged in by a device id of its own for each account, and stores no password. */
import type { Client } from "../machine/client.js";
import type { Login } from "../machine/types.js";
import type { ExportPage, LoginKind, Me } from "../wire.js";
/** Needed once the account has a password. */
export type Proof = {
    password: string;
} | {
    recoveryCode: string;
};
/** It is as secret as a password. */
export interface WayBack {
    accountId: string;
    deviceId: string;
}
export interface Account {
    /** For the player to quote to support. It is known offline too, once this device has logged in. */
    readonly id: string | null;
    me(): Promise<Me>;
    /** Switches to that login's account, and loads its save. The account left behind keeps its own. */
    logIn(login: Login | {
        recoveryCode: string;
    } | WayBack): Promise<void>;
    /** What `logIn` takes to return to this account. A game keeps it if the player wants the device to remember. */
    wayBack(): Promise<WayBack>;
    /** From now on, `logOut` does not return to that account. */
    forget(way: WayBack): Promise<void>;
    /** Adds a login to this account, and gives the kinds that it now has. */
    link(login: Login): Promise<LoginKind[]>;
    unlink(kind: LoginKind, proof?: Proof): Promise<LoginKind[]>;
    /** Makes a new recovery code, which replaces the last. `oldCode` can then no longer `reclaim` either. */
    recoveryCode(password?: string, oldCode?: string): Promise<string>;
    /** As `logIn`, but it also ends every other login and token of that account, and so shuts a thief out. */
    reclaim(proof: {
        email: string;
        password: string;
    } | {
        recoveryCode: string;
    }): Promise<void>;
    changePassword(newPassword: string, proof: Proof): Promise<void>;
    /** Returns to the account that this device had before `logIn`, or else starts a new one. */
    logOut(options?: {
        everywhere?: boolean;
    }): Promise<void>;
    export(after?: number): Promise<ExportPage>;
    /** Deletes the account and this device's copies for good, and then does as `logOut` does. */
    delete(proof?: Proof): Promise<void>;
}
export declare function account(client: Client): Account;
