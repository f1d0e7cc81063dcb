// Reaches every part of a document, shadow roots included, and changes it without the page's knowing.

export type Undo = (() => void)[];

/** The page, or a test's fake clock, may replace these later. */
export const now: () => number = performance.now.bind(performance);
export const later: (callback: () => void, ms: number) => unknown = setTimeout.bind(globalThis);
const onFrame = requestAnimationFrame.bind(globalThis);
const { observe } = MutationObserver.prototype;

const shadowRoots = new WeakMap<Element, ShadowRoot>();
const roots = new Set<WeakRef<Document | ShadowRoot>>();
const observers = new Set<WeakRef<MutationObserver>>();
const known = new WeakSet<object>();
const rootListeners: ((root: Document | ShadowRoot) => void)[] = [];

function alive<T extends object>(refs: Set<WeakRef<T>>): T[] {
  for (const ref of refs) if (!ref.deref()) refs.delete(ref);
  return [...refs].flatMap((ref) => ref.deref() ?? []);
}

function remember<T extends object>(refs: Set<WeakRef<T>>, value: T): boolean {
  if (known.has(value)) return false;
  known.add(value);
  refs.add(new WeakRef(value));
  return true;
}

function addRoot(root: Document | ShadowRoot): void {
  if (remember(roots, root)) for (const listener of rootListeners) listener(root);
}

/** Puts `apply` in the way of every call of a built-in function. */
export function intercept<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  apply: (call: (args: unknown[]) => unknown, args: unknown[], self: unknown) => unknown,
): void {
  const proxy = new Proxy(owner[name] as CallableFunction, {
    apply: (target, self, args) => apply((given) => Reflect.apply(target, self, given), args, self),
  });
  Reflect.set(owner, name, proxy);
}

export function watchDom(): void {
  addRoot(document);
  intercept(Element.prototype, 'attachShadow', (call, args) => {
    const root = call(args) as ShadowRoot;
    shadowRoots.set(root.host, root);
    addRoot(root);
    return root;
  });
  intercept(MutationObserver.prototype, 'observe', (call, args, observer) => {
    remember(observers, observer as MutationObserver);
    return call(args);
  });
}

/** Calls `listener` for the document and each shadow root, now and later. */
export function onEachRoot(listener: (root: Document | ShadowRoot) => void): void {
  rootListeners.push(listener);
  for (const root of alive(roots)) listener(root);
}

export function allRoots(): (Document | ShadowRoot)[] {
  // A popup keeps its window, and so this script, when its first page replaces the blank one.
  addRoot(document);
  return alive(roots).filter((root) => root.getRootNode({ composed: true }) === document);
}

export function findAll<E extends Element = Element>(selector: string): E[] {
  return allRoots().flatMap((root) => [...root.querySelectorAll<E>(selector)]);
}

export function onMutation(listener: (records: MutationRecord[]) => void): void {
  const observer = new MutationObserver(listener);
  remember(observers, observer);
  onEachRoot((root) =>
    observe.call(observer, root, { subtree: true, childList: true, attributes: true, characterData: true }),
  );
}

function shadowOf(element: Element): ShadowRoot | undefined {
  if (element.shadowRoot) addRoot(element.shadowRoot);
  return element.shadowRoot ?? shadowRoots.get(element);
}

/** As they are laid out: a shadow root's in place of its host's, and in a slot those assigned to it. */
export function childrenOf(element: Element): Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
}

/** The text nodes and the fields, in the order in which they are laid out, whether or not they are on show. */
export function textsUnder(node: Node): (Text | HTMLInputElement | HTMLTextAreaElement)[] {
  if (node instanceof Text || node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) return [node];
  const isDrawn = node instanceof Element && !/^(?:head|script|style|noscript)$/.test(node.localName);
  return isDrawn ? [...childrenOf(node)].flatMap(textsUnder) : [];
}

/** The node's element and all around it, innermost first. */
export function ancestry(node: Node): Element[] {
  const elements: Element[] = [];
  for (let at: Node | null = node; at; at = at instanceof ShadowRoot ? at.host : at.parentNode)
    if (at instanceof Element) elements.push(at);
  return elements;
}

export function focused(): Element | null {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement ?? null;
  return element;
}

/** False, too, for a selector that this browser does not know. */
export function matches(element: Element, selector: string): boolean {
  try {
    return element.matches(selector);
  } catch {
    return false;
  }
}

export function oneLine(text: string | null): string {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

/** No MutationObserver hears of the change, so an editor does not take it for typing. */
export function unnoticed(change: () => void): void {
  change();
  for (const observer of alive(observers)) observer.takeRecords();
}

export function restyle(element: Element, styles: Record<string, string>, undo: Undo): void {
  const { style } = element as HTMLElement;
  if (!style) return;
  const [attribute, before] = [element.getAttribute('style'), style.cssText];
  const old = Object.keys(styles).map(
    (name) => [name, style.getPropertyValue(name), style.getPropertyPriority(name)] as const,
  );
  unnoticed(() => {
    for (const [name, value] of Object.entries(styles)) style.setProperty(name, value, 'important');
  });
  const ours = style.cssText;
  undo.push(() =>
    unnoticed(() => {
      // What the page has set meanwhile stays.
      if (style.cssText !== ours) for (const [name, value, priority] of old) style.setProperty(name, value, priority);
      else if (attribute === null) {
        // Chromium writes the attribute when it is first read, and would bring it back empty.
        element.getAttribute('style');
        element.removeAttribute('style');
      } else {
        // A content security policy forbids setting the attribute, so that is done only to keep its spelling.
        style.cssText = before;
        if (element.getAttribute('style') !== attribute) element.setAttribute('style', attribute);
      }
    }),
  );
}

export function addStyleSheet(css: string, undo: Undo): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  for (const root of allRoots()) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    undo.push(() => {
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
    });
  }
}

export function undoAll(undo: Undo): void {
  for (const step of undo.splice(0).reverse()) step();
}

/** After the next frame's scroll events and intersection entries. A frame out of view may never be drawn. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    onFrame(() => later(resolve, 0));
    later(resolve, 200);
  });
}

const ids = new WeakMap<Node, number>();
const nodes: WeakRef<Node>[] = [];

/** A number by which the runtime can name the node in a later call. */
export function idOf(node: Node): number {
  if (!ids.has(node)) ids.set(node, nodes.push(new WeakRef(node)) - 1);
  return ids.get(node) ?? -1;
}

export function nodeOf(id: number): Node | undefined {
  const node = nodes[id]?.deref();
  return node?.isConnected ? node : undefined;
}
