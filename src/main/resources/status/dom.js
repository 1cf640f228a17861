// Makes and updates elements. A string is always appended as text, never parsed as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Gives `parent` these children, and touches only what differs. Replacing them all would end the
 * user's selection, and make a screen reader repeat itself.
 */
export function update(parent, ...children) {
  const wanted = [...element("div", "", ...children).childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  for (const old of [...parent.children]) if (old.id && !ids.has(old.id)) old.remove();
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (old?.nodeName === node.nodeName && old.id === node.id) patch(old, node);
    else parent.insertBefore(node, old ?? null);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function patch(old, node) {
  if (old.isEqualNode(node)) return;
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = node.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) old.setAttribute(name, value);
  update(old, ...node.childNodes);
}
