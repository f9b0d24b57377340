/** Elements are built from text alone, and styles are constructed, which no content security policy blocks. */

// A button that has just appeared takes no tap, since the finger was on its way to something else.
const THEME = `
:host { all: initial; color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif;
  --paper: #fff; --ink: #1b1f27; --soft: #566072; --line: #d5d9e2; --card: #f5f6f9;
  --accent: #2952cc; --on-accent: #fff; --good: #16803d; --warn: #b45f06; --bad: #c62828; }
@media (prefers-color-scheme: dark) {
  :host { --paper: #1d212b; --ink: #eef0f5; --soft: #a9b1c2; --line: #3b4252; --card: #272c39;
    --accent: #9db4ff; --on-accent: #10172e; --good: #5fd48a; --warn: #f2b45c; --bad: #ff8a80; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
button { min-height: 44px; padding: 0 16px; border: 1px solid transparent; border-radius: 10px; font: inherit;
  font-weight: 600; color: var(--on-accent); background: var(--accent); cursor: pointer; }
button { animation: arrive 0.4s; }
@keyframes arrive { from, to { pointer-events: none; } }
button:hover { filter: brightness(1.1); }
button:disabled { opacity: 0.6; cursor: progress; }
button:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
`;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Shows `content` apart from the page's own styles, until `signal` aborts. */
export function mount(tag: string, css: string, content: Node, signal: AbortSignal, parent?: Element): void {
  const host = document.createElement(tag);
  const root = host.attachShadow({ mode: "open" });
  if (root.adoptedStyleSheets) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(THEME + css);
    root.adoptedStyleSheets = [sheet];
  } else {
    root.append(element("style", {}, THEME + css));
  }
  root.append(content);
  host.lang = "en";
  // By default not in the body, which a game may well replace.
  (parent ?? document.documentElement).append(host);
  signal.addEventListener("abort", () => host.remove());
}
