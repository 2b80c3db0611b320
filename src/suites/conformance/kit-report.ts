import type { ScenarioResult } from './cases.ts';
import type { Hello } from './protocol.ts';

/** The JSON report of animus-plugin-testkit. Its readers know no warnings, so a warning is a pass with a note. */
export function kitReport(hello: Hello, results: ScenarioResult[], startedAt: string) {
  const count = (...wanted: ScenarioResult['status'][]) =>
    results.filter(({ status }) => wanted.includes(status)).length;
  return {
    plugin_name: hello.plugin_info.name,
    plugin_version: hello.plugin_info.version,
    plugin_kind: hello.plugin_info.plugin_kind,
    protocol_version: hello.protocol_version,
    started_at: startedAt,
    finished_at: new Date().toISOString(),
    scenarios: results.map(({ scenario, status, message, diagnostics, evidence, ...result }) => ({
      scenario,
      status: status === 'fail' || status === 'skip' ? { status, reason: message } : { status: 'pass' },
      duration_ms: result.durationMs,
      notification_log: result.notifications,
      response: result.response,
      diagnostics: [
        ...(status === 'warn' ? [`warning: ${message}`] : []),
        ...diagnostics,
        ...evidence.filter(({ kind }) => kind === 'stderr').map(({ text }) => `stderr: ${text}`),
      ],
    })),
    summary: { total: results.length, passed: count('pass', 'warn'), failed: count('fail'), skipped: count('skip') },
    host: {},
  };
}
