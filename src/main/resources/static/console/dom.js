// Builds and updates the page. Text only ever becomes text nodes, never markup.
// @ts-nocheck: its callers are type-checked, but it lacks the annotations to be checked itself.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A new element. Strings among the children become text nodes.
 * @type {(tag: string, attributes?: Record<string, unknown>, ...children: unknown[]) => HTMLElement}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

/** What a field holds, or undefined when it is blank. */
export const typed = (id) => byId(id).value.trim() || undefined;

export const cell = (content, kind) => element('td', { class: kind }, content);

export const button = (label, handler) => onPress(element('button', { type: 'button', class: 'small' }, label), handler);

/** Ignores the second click of a double click, which was aimed at whatever stood there before. */
export function onPress(node, handler) {
  node.addEventListener('click', (event) => {
    if (event.detail < 2) handler();
  });
  return node;
}

/** Replaces the rows of the table in `region`, which shows only while it has some. */
export function showRows(region, rows) {
  region.querySelector('tbody').replaceChildren(...rows);
  region.hidden = rows.length === 0;
}

/** Shows a text in a tone: good, warn, bad or none. Screen readers hear it only if it changed. */
export function say(node, text = '', tone = '') {
  if (node.textContent !== text) node.textContent = text;
  node.dataset.tone = tone;
}

/** Shows a bar at `done` of `total`, or an indeterminate one while the total is unknown. */
export function showProgress(bar, done, total) {
  bar.hidden = false;
  if (total > 0) bar.value = done / total;
  else bar.removeAttribute('value');
}

/**
 * Runs a task unless one is running for `control`, and shows its failure in `message`.
 * The control is marked busy rather than disabled, since disabling drops the keyboard's focus.
 */
export async function run(control, message, task) {
  if (control.getAttribute('aria-busy') === 'true') return;
  control.setAttribute('aria-busy', 'true');
  say(message);
  try {
    await task();
  } catch (failure) {
    say(message, failure.message, 'bad');
  } finally {
    control.removeAttribute('aria-busy');
  }
}

export function onSubmit(form, handler) {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    handler(event);
  });
}
