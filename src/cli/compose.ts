/** The entry point of the `test-runner` service: `docker compose run test-runner <framework|all> <fixture> [flags]`. */
import { existsSync, lchownSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { defaultFrameworks, findFramework } from '../agents/registry.ts';
import { resolveSubject } from '../capability/fixtures.ts';
import { LabError } from '../contract/errors.ts';
import { isPluginFixture, pluginFixtureCases } from '../suites/conformance/fixture.ts';
import { isRecipe } from '../suites/exec/recipe.ts';
import { createContext } from './context.ts';
import { execute } from './execute.ts';
import { printError } from './print-error.ts';

const OUT = 'crosslab-report';

/** The runner is root, to use the engine's socket. The report should belong to whoever owns the checkout. */
function handOverReport(): void {
  if (!existsSync(OUT)) return;
  const { uid, gid } = statSync('.');
  for (const path of ['.', ...readdirSync(OUT, { recursive: true, encoding: 'utf8' })])
    lchownSync(join(OUT, path), uid, gid);
}

async function dispatch([framework, fixture, ...flags]: string[]): Promise<void> {
  if (!framework || !fixture || framework.startsWith('-')) {
    throw new LabError(
      'Usage: docker compose run --rm test-runner <framework|all> <fixture or path> [flags]',
      'For example: codex hello-skill',
    );
  }
  const dir = resolveSubject(fixture);
  if (isPluginFixture(dir)) {
    if (flags.length > 0)
      throw new LabError('A plugin fixture takes no flags here.', 'Use `crosslab conformance` for those.');
    const context = createContext('docker');
    const backend = await context.backend();
    // Here `all` has always meant the default agents.
    const chosen =
      framework === 'all' ? await defaultFrameworks() : await Promise.all(framework.split(',').map(findFramework));
    const cases = await Promise.all(chosen.map(({ id }) => pluginFixtureCases(dir, id, backend)));
    return void (await execute(cases.flat(), { out: OUT }, context));
  }
  const command = isRecipe(dir) ? ['eval', '--battery', fixture] : ['run', fixture];
  const frameworks = framework === 'all' ? [] : ['--framework', framework];
  process.argv.splice(2, Infinity, ...command, '--sandbox', 'docker', ...frameworks, ...flags);
  await import('./main.ts');
}

process.on('exit', handOverReport);
await dispatch(process.argv.slice(2)).catch((error) => {
  printError(error);
  process.exitCode = 2;
});
