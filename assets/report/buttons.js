// The theme's switch, and the buttons that copy.
const theme = document.getElementById('theme');
const CONFIRM_MS = 2000;

let dark = matchMedia('(prefers-color-scheme: dark)').matches;
theme.textContent = dark ? 'Light' : 'Dark';
theme.addEventListener('click', () => {
  dark = !dark;
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  theme.textContent = dark ? 'Light' : 'Dark';
});

/** Where there is no clipboard, as over plain HTTP, `fallBack` leaves the text where the reader can take it. */
async function copy(button, text, fallBack) {
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = 'Copied';
  } catch {
    button.textContent = fallBack();
  }
  setTimeout(() => {
    button.textContent = button.dataset.label;
  }, CONFIRM_MS);
}

addEventListener('click', ({ target }) => {
  if (target.matches('.copy')) {
    const command = target.previousElementSibling;
    copy(target, command.textContent, () => {
      getSelection().selectAllChildren(command);
      return 'Selected';
    });
  } else if (target.matches('.share')) {
    const { href } = new URL(`#${target.value}`, location.href);
    history.replaceState(history.state, '', href);
    copy(target, href, () => 'It is in the address bar');
  }
});

document.body.classList.add('ready');
