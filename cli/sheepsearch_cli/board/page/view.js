// The page is described afresh after each change, and only the differences reach the document. So focus, hovering and
// half-made clicks outlive a redraw. Strings become text nodes: nothing is ever parsed as markup.

/**
 * Most props are attributes. Those that start with `on` are handlers, `class` may be a list with falsy gaps, `style`
 * maps properties to values, a new `key` makes a new element, and `after` gets the element once the page is drawn.
 * @typedef {Record<string, any>} Props
 * @typedef {{tag: string, classes: string[], props: Props, children: (View | string)[]}} View
 * @typedef {View | string | false | null | undefined} Part
 * @typedef {Part | Part[] | Part[][]} Parts
 */

const SVG = "http://www.w3.org/2000/svg";
const NOT_ATTRIBUTES = new Set(["key", "after", "class", "style", "value", "checked"]);

/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();
/** @type {(() => void)[]} */
let afterwards = [];
/** @type {EventTarget | null} */
let halfTyped = null;
let draw = () => {};
let isDue = false;
let isHeld = false;

/**
 * @param {string} selector a tag and its classes, as in `p.note`
 * @param {Props} props
 * @param {Parts[]} parts
 * @returns {View}
 */
export function h(selector, props = {}, ...parts) {
  const [tag, ...classes] = selector.split(".");
  // An absent part leaves an empty text behind, so that its siblings keep their places.
  return { tag, classes: classes.concat(props.class ?? []), props, children: parts.flat(2).map((part) => part || "") };
}

/**
 * @param {Parts} label
 * @param {(event: MouseEvent) => void} onclick
 * @param {Props} props
 */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, label);
}

/**
 * Keeps the last result for as long as the arguments stay the same. A view that is kept is not compared again.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => R} make
 * @returns {(...args: A) => R}
 */
export function remembering(make) {
  /** @type {{args: A, result: R} | null} */
  let last = null;
  return (...args) => {
    if (!last || last.args.some((each, index) => each !== args[index])) last = { args, result: make(...args) };
    return last.result;
  };
}

/**
 * @param {Element} root
 * @param {() => View[]} describe
 */
export function mount(root, describe) {
  draw = () => {
    if (isHeld) return;
    isDue = false;
    patchChildren(root, describe());
    for (const hook of afterwards) hook();
    afterwards = [];
  };
  root.addEventListener("input", (event) => {
    halfTyped = event.target;
  });
  for (const kind of ["change", "focusout"]) {
    root.addEventListener(kind, () => {
      halfTyped = null;
    });
  }
  draw();
}

/** @param {boolean} holds whether the document is to stay as it is for now */
export function holdDrawing(holds) {
  if (isHeld && !holds && isDue) requestAnimationFrame(draw);
  isHeld = holds;
}

export function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

/**
 * @param {Element} parent
 * @param {(View | string)[]} children
 */
function patchChildren(parent, children) {
  const nodes = [...parent.childNodes];
  for (const [index, child] of children.entries()) {
    const old = nodes[index];
    const node = typeof child === "string" ? patchText(old, child) : patchElement(old, child, parent);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  }
  for (const extra of nodes.slice(children.length)) extra.remove();
}

/**
 * @param {Node | undefined} old
 * @param {string} text
 */
function patchText(old, text) {
  if (!(old instanceof Text)) return new Text(text);
  if (old.data !== text) old.data = text;
  return old;
}

/**
 * @param {Node | undefined} old
 * @param {View} view
 * @param {Element} parent
 * @returns {Node}
 */
function patchElement(old, view, parent) {
  const before = old && drawn.get(old);
  if (old && before === view) return old;
  const fits = before?.tag === view.tag && before.props.key === view.props.key;
  const namespace = view.tag === "svg" ? SVG : parent.namespaceURI;
  const element = /** @type {HTMLElement} */ (fits ? old : document.createElementNS(namespace, view.tag));
  patchProps(element, fits ? before.props : {}, view);
  patchChildren(element, view.children);
  for (const name of ["value", "checked"]) {
    const isStale = name in view.props && Reflect.get(element, name) !== view.props[name];
    if (isStale && element !== halfTyped) Reflect.set(element, name, view.props[name]);
  }
  if (view.props.after) afterwards.push(() => view.props.after(element));
  drawn.set(element, view);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Props} before
 * @param {View} view
 */
function patchProps(element, before, { classes, props }) {
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (value === before[name] || NOT_ATTRIBUTES.has(name)) continue;
    if (name.startsWith("on")) Reflect.set(element, name, value || null);
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  const names = classes.filter(Boolean).join(" ");
  if (names !== (element.getAttribute("class") ?? "")) element.setAttribute("class", names);
  for (const name of Object.keys({ ...before.style, ...props.style })) {
    element.style.setProperty(name, props.style?.[name] ?? "");
  }
}
