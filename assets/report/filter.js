// The filters. Every count, heading and command that stays in view is about what is shown.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const controls = ['words', 'agent', 'level'].map((id) => document.getElementById(id));
const [words, agent, level] = controls;
const NAMED_PLACES = 3;

const plural = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const isInScope = ({ dataset }) => !agent.value || !dataset.agent || dataset.agent === agent.value;
const isAtLevel = ({ dataset }) => Number(dataset.level) >= Number(level.value);

function show(element, isShown) {
  if (element.hidden === isShown) element.hidden = !isShown;
  return isShown;
}

const columns = all('#agents li, .scroll [data-agent]');
const originals = new Map(
  all('.finding > summary').map((summary) => [summary, [...summary.childNodes].map((node) => node.cloneNode(true))]),
);

/** Returns how many of the parts or checks in view are good, in words. */
function filterGrid(table, matches) {
  let [good, total] = [0, 0];
  const groups = [...table.tBodies].filter((group) => {
    const rows = all('.row', group).filter((row) => {
      const slots = all('td:not([hidden]) > .slot', row);
      const isShown = slots.some((slot) => isAtLevel(slot) && matches(`${row.dataset.words} ${slot.dataset.words}`));
      for (const { dataset } of isShown ? slots : []) {
        const score = dataset.score.split('/').map(Number);
        [good, total] = [good + score[0], total + score[1]];
      }
      return show(row, isShown);
    });
    return show(group, rows.length > 0);
  });
  table.classList.toggle('single', agent.value !== '');
  show(table.parentElement, groups.length > 0);
  const verb = table.dataset.unit === 'check' ? 'passed' : total === 1 ? 'works' : 'work';
  return total > 0 ? `${good.toLocaleString('en')} of ${plural(total, table.dataset.unit)} ${verb}` : [];
}

/** Returns the number of its places that stay. */
function filterCard(card, matches) {
  const [summary, ...places] = card.children;
  const title = originals.get(summary).map((node) => node.textContent);
  const inScope = places.filter((place) => isInScope(place) && isAtLevel(place));
  let kept = inScope.filter(({ dataset }) => matches(dataset.words));
  // The words of a card's own title find all its places.
  if (kept.length === 0) kept = inScope.filter(({ dataset }) => matches(`${title.join(' ')} ${dataset.words}`));
  const keptSet = new Set(kept);
  for (const place of places) show(place, keptSet.has(place));
  if (show(card, kept.length > 0) && places.length > 1) retitle(summary, kept, places.length);
  return kept.length;
}

function retitle(summary, kept, total) {
  summary.replaceChildren(...originals.get(summary).map((node) => node.cloneNode(true)));
  if (kept[0].matches('details') && !kept.some(({ open }) => open)) kept[0].open = true;
  if (kept.length === total) return;
  const headings = new Set(kept.map(({ dataset }) => dataset.heading));
  const names = kept.slice(0, NAMED_PLACES).map(({ dataset }) => dataset.name);
  if (headings.size === 1) summary.querySelector('.heading').textContent = [...headings][0];
  summary.querySelector('.where').textContent =
    names.join('; ') + (kept.length > NAMED_PLACES ? ', and elsewhere' : '');
  summary.querySelector('.count').textContent = `${kept.length} of ${plural(total, 'place')}`;
}

/** Returns its count in words. */
function filterSection(section, matches) {
  const counts = all('.finding', section)
    .map((card) => filterCard(card, matches))
    .filter(Boolean);
  const places = counts.reduce((sum, count) => sum + count, 0);
  const label = section.querySelector('[data-noun]');
  const text = plural(places, label.dataset.noun);
  label.textContent = text + (places > counts.length ? ` in ${plural(counts.length, 'group')}` : '');
  return show(section, places > 0) ? text : [];
}

function filter() {
  const wanted = words.value.toLowerCase().match(/\S*[^\s,;.]/g) ?? [];
  const matches = (text) => wanted.every((word) => text.toLowerCase().includes(word));
  for (const element of columns) show(element, isInScope(element));
  for (const item of all('#cells li')) show(item, isInScope(item) && isAtLevel(item) && matches(item.dataset.words));
  const counts = [
    ...all('.scroll table').flatMap((table) => filterGrid(table, matches)),
    ...all('.findings').flatMap((section) => filterSection(section, matches)),
  ];
  const hasRows = document.querySelector('.scroll:not([hidden])') !== null;
  for (const section of all('#grid')) show(section, hasRows);
  const isFiltered = controls.some(({ value }) => value);
  const status = counts.length > 0 || hasRows ? counts.join(' · ') : 'nothing matches';
  document.getElementById('shown').textContent = isFiltered ? `Filtered: ${status}` : counts.join(' · ');
  dispatchEvent(new Event('filtered'));
}

function setControls(values = []) {
  for (const [index, control] of controls.entries()) control.value = values[index] ?? '';
  filter();
}

/** The history keeps the filters. A browser would bring back the controls alone, so they have `autocomplete="off"`. */
function remember() {
  history.replaceState({ ...history.state, filters: controls.map(({ value }) => value) }, '');
}

addEventListener('input', () => {
  filter();
  remember();
});
addEventListener('unfilter', () => {
  setControls();
  remember();
});
addEventListener('hashchange', remember);
addEventListener('pageshow', ({ persisted }) => persisted && setControls(history.state?.filters));
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === words || event.target.closest('dialog')) return;
  event.preventDefault();
  words.focus();
});

setControls(history.state?.filters);
