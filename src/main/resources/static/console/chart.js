// A line chart of the last minute.

import { element } from './dom.js';

const WINDOW_MILLIS = 60_000;

function svg(tag, attributes) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/** The least round number that is no less than the value and has a round half. */
function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 3, 4, 6, 8, 10].find((step) => step * magnitude >= value) * magnitude;
}

export class Chart {
  #points = [];
  #series;
  #label;
  #plot = svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none' });
  #values = element('div', { class: 'values' });

  /** `series` names the lines, which are also their CSS classes. `label` writes a value of the axis. */
  constructor(container, series, label) {
    this.#series = series;
    this.#label = label;
    const times = element('div', { class: 'times' }, element('span', {}, '1 min ago'), element('span', {}, 'now'));
    container.append(this.#values, this.#plot, times);
    this.#draw(0);
  }

  /** Adds a value for each series. One that is missing leaves a gap. */
  add(at, values) {
    this.#points = [...this.#points.filter((point) => at - point.at <= WINDOW_MILLIS), { at, values }];
    this.#draw(at);
  }

  #draw(now) {
    const top = roundUp(Math.max(1, ...this.#points.flatMap((point) => this.#series.map((name) => point.values[name] ?? 0))));
    this.#values.replaceChildren(...[top, top / 2, 0].map((value) => element('span', {}, this.#label(value))));
    this.#plot.replaceChildren(svg('path', { class: 'grid', d: 'M0 0H100M0 50H100M0 100H100' }));
    for (const name of this.#series) {
      for (const stretch of this.#stretches(name, now, top)) {
        const line = `M${stretch[0]}L${stretch.join('L')}`;
        this.#plot.append(
          svg('path', { class: `area ${name}`, d: `${line}V100H${stretch[0][0]}Z` }),
          svg('path', { class: `line ${name}`, d: line }));
      }
    }
  }

  /** The unbroken stretches of one series, as lists of [x, y]. */
  #stretches(name, now, top) {
    const stretches = [[]];
    for (const { at, values } of this.#points) {
      if (values[name] == null) stretches.push([]);
      else stretches.at(-1).push([100 - (100 * (now - at)) / WINDOW_MILLIS, 100 - (100 * values[name]) / top]);
    }
    return stretches.filter((stretch) => stretch.length > 0);
  }
}
