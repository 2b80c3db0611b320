import type { Driver } from '../../agents/driver.ts';
import { Conversation } from '../../model/conversation.ts';
import type { ModelReply, ModelRequest } from '../../model/dialect.ts';
import type { Model } from '../../model/server.ts';
import { Actions } from './actions.ts';

/** Plays the model in any agent. What it returns is the model's last word. */
export type Play = (moves: Actions) => Promise<string | undefined>;

/** Token counts are made up, and small: an agent that believes its context is full starts to summarise. */
const USAGE = { input: 100, output: 10 };

/** Tells the conversation's requests from subagents' and from side calls by their content, and answers each. */
export function scriptedModel(driver: Driver, play: Play): Model {
  const children = new Map<string, ModelRequest | undefined>();
  const main = new Conversation('main', (talk) => play(new Actions(talk, driver, children)));
  let opening: string | undefined;

  function reply(request: ModelRequest): ModelReply | Promise<ModelReply> {
    const aside = request.tools.length === 0 ? driver.sideReply?.(request) : undefined;
    if (aside) return { text: aside };
    const continues = request.supplied.some(({ callId }) => callId?.includes('call_main_'));
    const sent = continues || children.size === 0 ? '' : JSON.stringify(request.body);
    const mark = [...children.keys()].findLast((mark) => sent.includes(mark));
    if (mark) {
      const finish = 'lacks' in driver.subagents || children.get(mark) ? undefined : driver.subagents.finish;
      children.set(mark, children.get(mark) ?? request);
      return finish ? { calls: [{ ...finish, id: 'call_child' }] } : { text: 'Done.' };
    }
    if (request.tools.length > 0) {
      const prompt = request.supplied.findLast(({ role }) => role === 'user')?.text;
      opening ??= prompt;
      if (continues || prompt === opening) return main.reply(request);
    }
    return { text: 'Done.' };
  }

  return {
    async respond(request, response, dialect) {
      const { type, body } = dialect.write(await reply(request), request, USAGE);
      response.writeHead(200, { 'content-type': type }).end(body);
    },
  };
}
