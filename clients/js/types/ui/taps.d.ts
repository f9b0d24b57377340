/** A second tap is not a second wish, whether it meets the same button or one that has taken its place. */
/**
 * From now on, a button ignores a tap that comes just after another on the same spot. Buttons that are meant to be
 * hammered have `data-rapid`, or are inside an element that has. Gives a function that undoes it.
 */
export declare function ignoreDoubleTaps(): () => void;
