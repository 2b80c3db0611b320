// The process in which `crosslab test` runs one mocha file. Arguments: the file, and the log to write.
import { runMocha } from './child.ts';

const [file = '', log = ''] = process.argv.slice(2);
await runMocha(file, log);
// A lab that a test left open would keep this process alive. Its sandbox ends with it.
process.exit();
