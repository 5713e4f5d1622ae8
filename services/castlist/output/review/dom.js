// Building the page. A string only ever becomes a text node, and the page's policy forbids parsing markup.

export const byId = (id) => document.getElementById(id);

const isShown = (child) => child !== null && child !== undefined && child !== false;

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (isShown(value)) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Children may be nested lists. Those that are null, undefined or false are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(isShown));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Refill a container, and give the focus back to the control with the same `data-key`. */
export function refill(node, ...children) {
  const key = node.contains(document.activeElement) ? document.activeElement.dataset.key : undefined;
  fill(node, children);
  if (key !== undefined)
    node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Makes each key's <img> once, since a picture is never cached and each request costs a call to the store. */
export function pictureMaker(gateway, className) {
  const made = new Map();
  return (key) => {
    if (!made.has(key)) {
      made.set(
        key,
        html("img", { class: className, alt: "", loading: "lazy", src: gateway.pictureUrl(key) }),
      );
    }
    return made.get(key);
  };
}
