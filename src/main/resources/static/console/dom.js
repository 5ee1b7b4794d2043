// Builds and updates the page. Text only ever becomes text nodes, never markup.

export const byId = (id) => document.getElementById(id);

/** A new element. Strings among the children become text nodes. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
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
