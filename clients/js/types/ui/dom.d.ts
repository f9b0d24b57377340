/** Elements are built from text alone, and styles are constructed, which no content security policy blocks. */
export declare function element<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Record<string, string>, ...children: (Node | string)[]): HTMLElementTagNameMap[K];
/** Shows `content` apart from the page's own styles, until `signal` aborts. */
export declare function mount(tag: string, css: string, content: Node, signal: AbortSignal, parent?: Element): void;
