import { expect } from 'chai';
import { renderPage } from '../../src/report/html/page.ts';
import { mixedReport } from '../report/mixed.ts';
import { AGENTS, cell, ladder, reportOfCells } from '../report/samples.ts';
import { isUncovered, pageOpener, textsOf } from '../support/browser.ts';

const SCREENS = { desktop: { width: 1280, height: 720 }, phone: { width: 390, height: 844 } };
const DROPPED = 'dropped this skill: the model was never told of it.';

/** More agents and parts than fit any screen. */
function wideReport() {
  const agents = Array.from({ length: 45 }, (_, index) => `${AGENTS[index % 7]}@${index}`);
  const checks = Array.from({ length: 30 }, (_, index) => ladder(`skill-${index}`)).flat();
  return reportOfCells(agents.map((id) => cell('many-skills', id, checks)));
}

for (const [screen, viewport] of Object.entries(SCREENS)) {
  describe(`an author who reads the HTML report on a ${screen}`, function () {
    this.timeout(180_000);
    const openPage = pageOpener();
    let page;
    const open = async (report = mixedReport(), options = {}) => {
      page = await openPage(String(renderPage(report)), { viewport, ...options });
    };
    const visible = (selector) => textsOf(page, selector);
    const chooseAgent = (name) => page.getByLabel('Agent', { exact: true }).selectOption(name);
    const slot = (name) => page.locator(`.slot[title^="${name}:"]`);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    async function copied(button) {
      await button.click();
      await page.getByRole('button', { name: 'Copied' }).first().waitFor();
      return page.evaluate('navigator.clipboard.readText()');
    }

    it('sees on the first screen which agents fail, how many parts work in each, and the start of the grid', async () => {
      await open();
      expect(await visible('#agents li')).to.eql([
        'claude-code 1.2.3 ✓ works 3 of 3 parts work; 2 of 2 subjects fully proven; 1 warning',
        'codex 1.2.3 ✗ broken 0 of 3 parts work, 3 broken; 0 of 2 subjects fully proven',
        'continue 1.2.3 ✗ broken 1 of 3 parts work, 1 unsupported, 1 broken; 1 of 2 subjects fully proven',
        'opencode 1.2.3 ◐ partly proven 2 of 3 parts work, 1 unsupported; 1 of 2 subjects fully proven',
        'qwen-code 1.2.3 ◐ partly proven 1 of 3 parts work, 1 only loads, 1 untested; 0 of 2 subjects fully proven',
        'cursor no agent ran □ files only 0 of 2 parts work, 2 checked as files only; 0 of 2 subjects fully proven',
      ]);
      expect(await isUncovered(page.locator('#agents'))).to.equal(true);
      expect((await page.locator('.scroll').boundingBox()).y).to.be.below(viewport.height);
      expect(await visible('#failures h2')).to.eql(['What broke 4 failures in 2 groups']);
      expect(await visible('#failures .heading')).to.eql([
        `Each of Codex and Continue ${DROPPED}`,
        'Codex never ran this hook.',
      ]);
      expect(await visible('#failures .count')).to.eql(['3 places']);
      expect(await page.evaluate('document.documentElement.scrollWidth')).to.equal(viewport.width);
    });

    it("gets the chosen agent's words, evidence and command from a failure that several share", async () => {
      await open();
      await chooseAgent('continue');
      const [card, ...others] = await visible('#failures .finding');
      expect(others).to.eql([]);
      expect(card).to.include(`Continue ${DROPPED}`).and.include('as continue listed them').and.not.match(/codex/i);
      const button = page.getByRole('button', { name: 'Copy command' });
      expect(await copied(button)).to.equal('crosslab run office --framework continue');
    });

    it("sees each subject's file in a failure that two share, and gets each one's command", async () => {
      await open();
      await chooseAgent('codex');
      expect(await visible('#failures .place > summary')).to.eql([
        'skill:pdf (office) in codex skills/pdf/SKILL.md:1',
        'skill:xls (sheets) in codex skills/xls/SKILL.md:1',
      ]);
      const second = page.locator('#failures .place', { hasText: 'skill:xls' });
      await second.locator('summary').click();
      expect(await copied(second.locator('.copy'))).to.equal('crosslab run sheets --framework codex');
    });

    it('gets counts of what is shown, and can see the failures alone', async () => {
      await open();
      expect(await visible('#shown')).to.eql([
        '7 of 17 parts work · 4 failures · 1 warning · 1 lint finding · 4 skips',
      ]);
      await chooseAgent('continue');
      expect(await visible('#shown')).to.eql(['Filtered: 1 of 3 parts work · 1 failure · 1 lint finding · 1 skip']);
      expect(await visible('#failures h2')).to.eql(['What broke 1 failure']);
      await chooseAgent('');
      await page.getByLabel('Show').selectOption('Failures only');
      expect(await visible('.findings h2')).to.eql(['What broke 4 failures in 2 groups']);
      await chooseAgent('claude-code');
      expect(await visible('#shown, .row, .finding')).to.eql(['Filtered: nothing matches']);
      await page.getByLabel('Show').selectOption('Failures and warnings');
      expect(await visible('.row th, .heading')).to.eql([
        'skill:xls',
        'Its description was cut.',
        'Its file starts with a byte-order mark.',
      ]);
    });

    it('finds each sign of the grid in a legend, with one meaning and whether it allows a claim', async () => {
      await open();
      const legend = await page
        .locator('#legend tbody tr')
        .evaluateAll((rows) =>
          rows.map(({ cells }) => [...cells[0].firstChild.children, cells[1]].map(({ textContent }) => textContent)),
        );
      const inGrid = new Set(await visible('.scroll .sign'));
      expect(legend.map(([sign]) => sign)).to.have.members([...inGrid]);
      expect(legend.filter(([, , claim]) => claim === 'Yes')).to.eql([['✓', 'works', 'Yes']]);
      expect(await page.locator('.scroll').textContent()).not.to.match(/advertised|lint/);
      expect(await slot('skill:pdf in claude-code').textContent()).to.equal('✓works');
      expect(await visible('#lint .finding')).to.eql(['! Its file starts with a byte-order mark. skill:pdf (office)']);
      expect(await visible('thead .no-agent')).to.eql(['cursor no agent ran']);
    });

    it('is told at each place in the grid whether it may be said to work', async () => {
      await open();
      const ANSWERS = {
        'skill:pdf in claude-code': 'Yes.',
        'skill:pdf in codex': 'No.',
        'hook:Stop in opencode':
          'No. This agent does not take it, or its build lacks it. Its users do not get it. It fires no hooks.',
        'hook:Stop in qwen-code': 'Not yet. crosslab could not or did not try it. No run sets it off.',
        'skill:xls in qwen-code': 'Not yet. A real agent took it, but nothing in this run made the agent use it.',
        'skill:xls in cursor': 'Not yet. No agent ran.',
        'office in opencode': 'Only of some parts.',
      };
      for (const [name, answer] of Object.entries(ANSWERS)) {
        await slot(name).click();
        await page.locator('dialog[open]').waitFor();
        expect((await visible('dialog .answer')).at(name.includes(':') ? -1 : 0)).to.include(
          `works in ${name.split(' in ')[1]}? ${answer}`,
        );
        await page.getByRole('button', { name: 'Close' }).click();
        await page.locator('dialog[open]').waitFor({ state: 'detached' });
      }
    });

    it("reads in a plugin's cell the conversation, and what was written to the agent's config", async () => {
      await open();
      await slot('skill:pdf in claude-code').click();
      await page.locator('dialog[open]').waitFor();
      expect(await visible('dialog .turn')).to.eql([
        'The model to claude-code Asks for the skill pdf',
        'claude-code to the model What came back Fill it in.',
      ]);
      expect(await visible('ins')).to.eql(['+"office@crosslab": true']);
      const [text] = await visible('dialog');
      expect(text).to.include('the agent grumbled').and.include('1,234 characters').and.include('700 ms');
    });

    it('finds cards by their outcome, their file and their own title', async () => {
      await open();
      const titles = await visible('#failures .heading');
      const found = async (words) => {
        await page.getByRole('searchbox').fill(words);
        return visible('.heading');
      };
      const [summary] = await visible('#failures .finding > summary > span:nth-child(2)');
      expect(await found('FAILED')).to.eql(titles);
      expect(await found('hooks.json'))
        .to.include(titles[1])
        .and.not.include(titles[0]);
      expect(await visible('.row th')).to.eql(['hook:Stop']);
      for (const title of titles) expect(await found(title)).to.eql([title]);
      expect(await found(summary)).to.eql([titles[0]]);
    });

    it('comes back to the page, or reloads it, and finds that controls and content agree', async () => {
      await open();
      await chooseAgent('codex');
      await page.getByRole('searchbox').fill('hook');
      const comeBack = () => page.goto('about:blank').then(() => page.goBack());
      for (const leave of [comeBack, () => page.reload()]) {
        await leave();
        expect(await page.getByLabel('Agent', { exact: true }).inputValue()).to.equal('codex');
        expect(await page.getByRole('searchbox').inputValue()).to.equal('hook');
        expect(await visible('#agents b, .row th, .heading')).to.eql([
          'codex',
          'hook:Stop',
          'Codex never ran this hook.',
        ]);
      }
    });

    it('reaches the grid in six Tabs, opens a cell, and is where they were after Back or Escape', async () => {
      await open();
      await press(...Array(6).fill('Tab'), 'ArrowRight', 'ArrowDown');
      const place = () => page.evaluate('[document.activeElement.title, scrollY]');
      const before = await place();
      expect(before[0]).to.match(/^skill:pdf in codex/);
      for (const leave of [() => page.goBack(), () => press('Escape')]) {
        await press('Enter');
        await page.locator('dialog summary:focus', { hasText: 'skill:pdf' }).waitFor();
        expect(await isUncovered(page.locator(':focus'))).to.equal(true);
        await leave();
        await page.locator('.slot:focus').waitFor();
        expect(await place()).to.eql(before);
      }
      await press('Tab');
      expect(await page.locator('#failures summary:focus').count()).to.equal(1);
    });

    it('never has the focus under the names that stay in view', async () => {
      await open(wideReport());
      await page.locator('.slot').last().focus();
      for (const key of [...Array(30).fill('ArrowUp'), ...Array(44).fill('ArrowLeft')]) {
        await press(key);
        expect(await isUncovered(page.locator(':focus')), key).to.equal(true);
      }
      expect(await page.locator(':focus').getAttribute('title')).to.match(/^many-skills in claude-code@0/);
    });

    it('scrolls the grid sideways, and can still read the names of subjects and parts', async () => {
      await open(wideReport());
      await page.locator('.scroll').scrollIntoViewIfNeeded();
      await page.locator('.scroll').evaluate((box) => box.scrollBy(120, 0));
      expect(await page.locator('.scroll').evaluate((box) => box.scrollLeft)).to.equal(120);
      for (const name of ['many-skills', 'skill:skill-0'])
        expect(await isUncovered(page.getByRole('rowheader', { name, exact: true })), name).to.equal(true);
    });

    it('copies a link that names a failure, and that opens it in the page of another run', async () => {
      await open();
      await chooseAgent('continue');
      const { hash } = new URL(await copied(page.locator('#failures').getByRole('button', { name: 'Copy link' })));
      expect(hash).to.equal('#check/office/continue/skill:pdf/advertised');
      await open(reportOfCells(mixedReport().cells.toReversed()), { hash });
      const place = page.locator('.place:target');
      expect(await place.innerText())
        .to.include(`Continue ${DROPPED}`)
        .and.include('--framework continue');
      expect(await isUncovered(place.locator('summary:focus'))).to.equal(true);
    });

    it('opens a cell by its address, and closes it onto its place in the grid', async () => {
      await open(mixedReport(), { hash: '#cell/office/codex/hook:Stop' });
      expect(await visible('dialog h2, dialog summary:focus')).to.eql(['office in codex 1.2.3', 'hook:Stop ✗ broken']);
      await press('Escape');
      expect(await page.locator(':focus').getAttribute('title')).to.match(/^office in codex/);
      expect(page.url()).to.match(/index.html$/);
    });

    it('follows a link to what the filters hide, which clears them', async () => {
      await open();
      await chooseAgent('claude-code');
      await page.getByRole('link', { name: 'See what broke' }).click();
      await page.locator('#failures').waitFor();
      expect(await page.getByLabel('Agent', { exact: true }).inputValue()).to.equal('');
    });
  });
}
