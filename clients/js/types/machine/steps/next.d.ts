/** What to do next. Steps run one at a time, so the order here is the order on the wire. */
import type { Run } from "../run.js";
type Step = () => void | Promise<unknown>;
export declare function nextStep(run: Run): Step | null;
export {};
