// Building elements. Children are nodes or text, never markup, so a name can only ever be text.

export const $ = (id) => document.getElementById(id);

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  return element;
}

function build(element, attributes, children) {
  element.append(...children.flat(3).filter(Boolean));
  return set(element, attributes);
}

export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const option = (value, label) => html("option", { value }, label);

/** Text that is written only when it changes, so that a screen reader says it once. */
export function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

/** Text in an element that is hidden while it has none. */
export function tell(element, text) {
  write(element, text || "");
  element.hidden = !text;
}

/** A sentence that is worded twice. The style shows `plain` until someone asks for hole numbers. */
export function writeWithHoles(element, named, plain = named) {
  const both = [html("span", { class: "holes" }, named), html("span", { class: "no-holes" }, plain)];
  if (named === plain) write(element, plain);
  else if (element.textContent !== named + plain) element.replaceChildren(...both);
  return element;
}

/** A handler that acts once for a double tap, and not again until it is done. */
export function once(action) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    if (busy || event.detail > 1) return;
    busy = true;
    try {
      await action(event);
    } catch (error) {
      toast(error);
    }
    busy = false;
  };
}

/** Without scrolling to it. */
export const focus = (element) => element?.focus({ preventScroll: true });

/** When whatever has the focus goes, its list, panel or dialog takes it, or else `fallback`. */
export function keepFocus(fallback) {
  const usable = (element) => element.isConnected && !element.closest("[hidden], :disabled, dialog:not([open])");
  let trail = [];
  document.addEventListener("focusin", (event) => (trail = event.composedPath().filter((one) => one.matches)));
  document.addEventListener("pointerdown", () => (trail = []));
  new MutationObserver(() => {
    if (!trail.length || usable(trail[0])) return;
    const holder = trail.find((one) => one.matches(".list, [role=tabpanel], dialog") && usable(one));
    focus(holder ? set(holder, { tabindex: -1 }) : fallback);
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden", "disabled", "open"] });
}

let toastTimer;

export function toast(error) {
  write($("toast"), error.message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => write($("toast"), ""), 5000);
}

/** A switch that this browser remembers, and that has nothing to do with the board. */
export function preference(control, changed) {
  control.checked = !control.disabled && recall(control.id) === "true";
  control.onchange = () => (remember(control.id, String(control.checked)), changed(control.checked));
  changed(control.checked);
}

// A browser may forbid storage, and then choices last only as long as the page.
export function recall(key) {
  try {
    return localStorage.getItem(`trouble-pi.${key}`);
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`trouble-pi.${key}`, value);
  } catch {}
}
