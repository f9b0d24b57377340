/** For a plain `<script>`, as the global `Grantlane`. */

import { type Options, connectFrom } from "./browser/connect.js";
import type { State } from "./machine/types.js";

export * from "./exports.js";

const script = (document.currentScript as HTMLScriptElement | null)?.src ?? "";

export const connect = <S extends State>(options: Options<S>) => connectFrom(script, options);
