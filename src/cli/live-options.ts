import type { Command } from 'commander';
import { between } from './options.ts';

const parseCap = between(1, 999_999_999_999);

export function withLiveFlags(command: Command): Command {
  return command
    .optionsGroup('Live model (costs money):')
    .option('--live', 'ask a real model; also needs CROSSLAB_LIVE_EVAL=1')
    .option('--upstream <url>', 'where requests go, with the key in CROSSLAB_LIVE_KEY')
    .option('--max-requests <n>', 'the cap on requests for the whole run', parseCap, 500)
    .option('--max-tokens <n>', 'the cap on tokens, in and out, for the whole run', parseCap, 5_000_000);
}
