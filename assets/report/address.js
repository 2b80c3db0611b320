// The address says what is open. A cell opens over the page, so Back leaves the reader where they were.

/** The link that opened the cell, and the address at that time. */
let opener;

function idInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return '';
  }
}

function targetOfAddress() {
  const id = idInAddress();
  for (const source of document.querySelectorAll('noscript')) {
    // Its text is markup that crosslab wrote and escaped, like the rest of the page.
    if (id.startsWith(source.dataset.cell)) source.outerHTML = source.textContent;
  }
  return document.getElementById(id);
}

function followAddress() {
  const target = targetOfAddress();
  const dialog = target?.closest('dialog');
  const open = document.querySelector('dialog[open]');
  if (open && open !== dialog) leave(open);
  if (!target || (open && location.hash === opener?.hash)) return;

  if (target.closest('[hidden]')) dispatchEvent(new Event('unfilter'));
  if (dialog && !dialog.open) dialog.showModal();
  for (let fold = target.closest('details'); fold; fold = fold.parentElement.closest('details')) fold.open = true;
  if (target === dialog) return dialog.querySelector('.body').scrollTo(0, 0);
  const head = target.closest('details') ?? target;
  head.querySelector(':scope > summary')?.focus({ preventScroll: true });
  // A card's heading belongs to its first place.
  const isFirst = target.matches('.place') && !target.previousElementSibling.matches('.place');
  (isFirst ? target.parentElement : head).scrollIntoView();
}

function leave(dialog) {
  dialog.close();
  const links = [...document.querySelectorAll('.slot')].filter(
    ({ hash }) => decodeURIComponent(hash) === `#${dialog.id}`,
  );
  (opener?.link ?? links[0])?.focus({ preventScroll: opener !== undefined });
}

/** A cell that was opened from this page has the page before it in the history. One opened by its address has not. */
function close() {
  if (opener) return history.back();
  history.replaceState(history.state, '', location.pathname + location.search);
  followAddress();
}

addEventListener('hashchange', () => {
  followAddress();
  if (!document.querySelector('dialog[open]')) opener = undefined;
});
addEventListener('click', (event) => {
  const { target } = event;
  const link = target.closest('a[href^="#"]');
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    opener = link.hash.startsWith('#cell/') ? { link, hash: location.hash } : undefined;
    // Following the same link twice changes no address.
    if (link.hash === location.hash) followAddress();
  } else if (target.matches('.close') || (target.matches('dialog') && getSelection().isCollapsed)) close();
});
addEventListener('keydown', (event) => {
  if (event.key !== 'Escape' || !document.querySelector('dialog[open]')) return;
  event.preventDefault();
  if (!event.repeat) close();
});
// A phone's own gesture closes a dialog without asking.
addEventListener('close', ({ target }) => !target.open && target.contains(targetOfAddress()) && close(), true);
// Until then the browser's own jump to the address would take the focus away.
addEventListener('load', followAddress);
