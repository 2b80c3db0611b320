// A grid is one stop for the Tab key, however large it is. The arrow keys move inside it.
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const isShown = (element) => !element.closest('[hidden]');
const stops = new Map();

function makeTabStop(table, slot) {
  stops.get(table)?.setAttribute('tabindex', -1);
  slot?.setAttribute('tabindex', 0);
  stops.set(table, slot);
}

for (const slot of document.querySelectorAll('.slot')) slot.tabIndex = -1;

addEventListener('filtered', () => {
  for (const table of document.querySelectorAll('.scroll table')) {
    const stop = stops.get(table);
    if (!stop || !isShown(stop)) makeTabStop(table, [...table.querySelectorAll('.slot')].find(isShown));
  }
});

addEventListener('focusin', ({ target }) => {
  if (!target.matches?.('.slot')) return;
  const table = target.closest('table');
  makeTabStop(table, target);
  if (!target.matches(':focus-visible')) return;
  // The names of agents and parts stay in view, and must not cover the focus.
  const corner = table.rows[0].cells[0];
  table.parentElement.style.scrollPadding = `${corner.offsetHeight + 2}px 0 0 ${corner.offsetWidth + 2}px`;
  target.scrollIntoView({ block: 'nearest', inline: 'nearest' });
});

addEventListener('keydown', (event) => {
  const slot = event.target.closest('.slot');
  const step = STEPS[event.key];
  if (!slot || !step || event.altKey || event.metaKey) return;
  const line = /Up|Down/.test(event.key)
    ? slot.closest('table').querySelectorAll(`td:nth-child(${slot.parentElement.cellIndex + 1}) .slot`)
    : slot.closest('tr').querySelectorAll('.slot');
  const shown = [...line].filter(isShown);
  event.preventDefault();
  shown[shown.indexOf(slot) + step]?.focus({ preventScroll: true });
});
