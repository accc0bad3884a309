// Building the page. Strings only ever become text nodes and attribute values, never markup.

export const byId = (id) => document.getElementById(id);

/** An element. An attribute named on… is a listener. Children may be nested lists, and false or nullish for none. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else {
      element.setAttribute(name, value);
    }
  }
  element.append(...present(children));
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

/**
 * Makes these a container's children. Unchanged content is left alone, so that a selection or a click survives a
 * refresh, and the focus moves to the new element with the same data-key.
 */
export function fill(container, ...children) {
  const fresh = container.cloneNode();
  fresh.append(...present(children));
  if (fresh.isEqualNode(container)) return;
  const focusedKey = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.replaceChildren(...fresh.childNodes);
  [...container.querySelectorAll('[data-key]')]
    .find((element) => element.dataset.key === focusedKey)
    ?.focus({ preventScroll: true });
}

/** A table from columns of { title, cell(row), kind }, where kind is a class for the column's cells. */
export function table(columns, rows) {
  return h('table', {},
    h('thead', {}, h('tr', {}, columns.map(({ title, kind = '' }) => h('th', { scope: 'col', class: kind }, title)))),
    h('tbody', {}, rows.map((row) => h('tr', {},
      columns.map(({ title, cell, kind = '' }) => h('td', { class: kind, 'data-title': title }, cell(row)))))));
}

export const badge = (state) => h('span', { class: `badge ${state}` }, state);

/** A caller's text, kept from changing the direction of what is around it. */
export const label = (text) => h('bdi', {}, text);

export const remark = (...children) => h('p', { class: 'quiet remark' }, children);
