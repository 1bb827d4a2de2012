// Making elements. A string among the children becomes a text node, and so never markup.

const SVG = "http://www.w3.org/2000/svg";

const byId = (id) => document.getElementById(id);
const element = (tag, ...rest) => furnished(document.createElement(tag), ...rest);
const shape = (tag, ...rest) => furnished(document.createElementNS(SVG, tag), ...rest);

function furnished(made, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) made.setAttribute(name, value);
  }
  fill(made, children);
  return made;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) parent.append(child);
}

const note = (text) => element("p", { class: "quiet" }, text);

const figure = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${figure(share < 0.1 ? 100 * share : Math.round(100 * share))}%`;
