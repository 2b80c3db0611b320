/** These three take longer to load than Node takes to start, and plain text in a pipe needs none of them. */
import { createRequire } from 'node:module';
import type * as LogUpdate from 'log-update';
import type StringWidth from 'string-width';
import type WrapAnsi from 'wrap-ansi';

const require = createRequire(import.meta.url);
/** ASCII, and the marks that we print ourselves: one column each. */
const NARROW = /^[ -~✓✗○□△◐»│…·]*$/;

export const stringWidth: typeof StringWidth = (text) =>
  NARROW.test(text) ? text.length : require('string-width').default(text);

export const wrapAnsi: typeof WrapAnsi = (...args) => require('wrap-ansi').default(...args);

export const createLogUpdate: typeof LogUpdate.createLogUpdate = (...args) =>
  require('log-update').createLogUpdate(...args);
