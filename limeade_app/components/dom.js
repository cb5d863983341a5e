// Building and updating elements. A string only ever becomes a text node or an attribute, never markup.

/**
 * h("button.primary", { onclick, disabled: false, "aria-label": "Undo" }, "text", [more, children])
 * A tag that starts with "svg:" is an SVG element. False and null attributes and children are left out.
 */
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  element.handlers = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = element.handlers[name] = value;
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(isPresent));
  return element;
}

function isPresent(value) {
  return value != null && value !== false;
}

/**
 * Make `parent` hold `children`, reusing its elements so that focus, typing and open <details> survive.
 * Elements that can change places need a `key` attribute.
 */
function patch(parent, ...children) {
  const identity = (node) => `${node.nodeName} ${node.getAttribute?.("key") ?? node.classList?.[0]}`;
  const spare = Map.groupBy(parent.childNodes, identity);
  const wanted = children.flat(Infinity).filter(isPresent).map((child) => {
    const fresh = child instanceof Node ? child : new Text(child);
    const old = spare.get(identity(fresh))?.shift();
    return old ? adopt(old, fresh) : fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  const focused = parent.getRootNode().activeElement;
  wanted.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
  if (focused?.isConnected && !focused.matches(":focus")) focused.focus({ preventScroll: true });
}

/** For `patch`: the element `old` itself if it was built from the same `inputs`, and else a new one. */
function reuse(old, inputs, build) {
  const builtFrom = JSON.stringify(inputs);
  return old?.builtFrom === builtFrom ? old : Object.assign(build(), { builtFrom });
}

function adopt(old, fresh) {
  if (old === fresh) return old;
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name) || name === "open") continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
    if (name === "value" || name === "checked") old[name] = fresh[name];
  }
  for (const name of Object.keys({ ...old.handlers, ...fresh.handlers })) old[name] = fresh[name];
  [old.handlers, old.builtFrom] = [fresh.handlers, fresh.builtFrom];
  const chosen = fresh.value;
  const isSelect = old instanceof HTMLSelectElement;
  if (!isSelect || !old.isEqualNode(fresh)) patch(old, [...fresh.childNodes]);
  if (isSelect) old.value = chosen;
  return old;
}
