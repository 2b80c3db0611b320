<?xml version="1.0" encoding="UTF-8"?>
<!-- crosslab.report.v1 -->
<testsuites name="crosslab" tests="87" failures="2" errors="0" skipped="14" time="10.059">
  <testsuite name="full-plugin in claude-code" tests="27" failures="0" errors="0" skipped="0" time="4.127">
    <properties><property name="frameworkVersion" value="2.1.358"/><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/><property name="promptChars" value="368"/></properties>
    <testcase classname="full-plugin claude-code" name="skill:release-notes installed" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin claude-code" name="server:hello installed" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin claude-code" name="hook:SessionStart installed" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin claude-code" name="hook:PreToolUse installed" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin claude-code" name="command:bump installed" file="fixtures/full-plugin/commands/bump.md"></testcase>
    <testcase classname="full-plugin claude-code" name="subagent:proofreader installed" file="fixtures/full-plugin/agents/proofreader.md"></testcase>
    <testcase classname="full-plugin claude-code" name="skill:release-notes advertised" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin claude-code" name="skill:release-notes described" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin claude-code" name="skill:release-notes used" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin claude-code" name="skill:release-notes removed" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin claude-code" name="server:hello advertised" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin claude-code" name="tool:hello/greet advertised" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin claude-code" name="tool:hello/greet described" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin claude-code" name="tool:hello/greet accepted" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin claude-code" name="tool:hello/greet used" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin claude-code" name="server:hello removed" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin claude-code" name="hook:SessionStart used" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin claude-code" name="hook:SessionStart removed" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin claude-code" name="hook:PreToolUse used" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin claude-code" name="shell:git push --force used"></testcase>
    <testcase classname="full-plugin claude-code" name="hook:PreToolUse removed" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin claude-code" name="command:bump used" file="fixtures/full-plugin/commands/bump.md"></testcase>
    <testcase classname="full-plugin claude-code" name="command:bump removed" file="fixtures/full-plugin/commands/bump.md"></testcase>
    <testcase classname="full-plugin claude-code" name="subagent:proofreader advertised" file="fixtures/full-plugin/agents/proofreader.md"></testcase>
    <testcase classname="full-plugin claude-code" name="subagent:proofreader described" file="fixtures/full-plugin/agents/proofreader.md"></testcase>
    <testcase classname="full-plugin claude-code" name="subagent:proofreader used" file="fixtures/full-plugin/agents/proofreader.md"></testcase>
    <testcase classname="full-plugin claude-code" name="subagent:proofreader removed" file="fixtures/full-plugin/agents/proofreader.md"></testcase>
    <system-out></system-out>
  </testsuite>
  <testsuite name="full-plugin in codex" tests="21" failures="1" errors="0" skipped="7" time="3.904">
    <properties><property name="frameworkVersion" value="0.177.3"/><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/><property name="promptChars" value="309"/></properties>
    <testcase classname="full-plugin codex" name="skill:release-notes installed" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin codex" name="server:hello installed" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin codex" name="hook:SessionStart installed" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin codex" name="hook:PreToolUse installed" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin codex" name="command:bump installed" file="fixtures/full-plugin/commands/bump.md"><skipped message="`codex exec` expands no slash commands."/></testcase>
    <testcase classname="full-plugin codex" name="subagent:proofreader installed" file="fixtures/full-plugin/agents/proofreader.md"><skipped message="Codex loads no subagents from a plugin."/></testcase>
    <testcase classname="full-plugin codex" name="skill:release-notes advertised" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin codex" name="skill:release-notes described" file="fixtures/full-plugin/skills/release-notes/SKILL.md"><skipped message="Codex lists these without descriptions."/></testcase>
    <testcase classname="full-plugin codex" name="skill:release-notes used" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin codex" name="skill:release-notes removed" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin codex" name="server:hello advertised" file="fixtures/full-plugin/.mcp.json"><failure type="agent" message="Codex offered none of its 1 tool. The server lists it when the lab asks, so the loss is the agent's.">Codex offered none of its 1 tool. The server lists it when the lab asks, so the loss is the agent's.

At: fixtures/full-plugin/.mcp.json:3

The agent's stderr:
/bin/sh -c 'echo hello
hello

The tools on offer:
(none)

Hint: Agents drop long names, names that collide once renamed, unusual schemas, and servers that they cannot start.

Rerun: crosslab run full-plugin --framework codex --sandbox docker</failure></testcase>
    <testcase classname="full-plugin codex" name="tool:hello/greet advertised" file="fixtures/full-plugin/.mcp.json"><skipped message="An earlier check did not pass."/></testcase>
    <testcase classname="full-plugin codex" name="tool:hello/greet described" file="fixtures/full-plugin/.mcp.json"><skipped message="An earlier check did not pass."/></testcase>
    <testcase classname="full-plugin codex" name="tool:hello/greet accepted" file="fixtures/full-plugin/.mcp.json"><skipped message="An earlier check did not pass."/></testcase>
    <testcase classname="full-plugin codex" name="tool:hello/greet used" file="fixtures/full-plugin/.mcp.json"><skipped message="An earlier check did not pass."/></testcase>
    <testcase classname="full-plugin codex" name="server:hello removed" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin codex" name="hook:SessionStart used" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin codex" name="hook:SessionStart removed" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin codex" name="hook:PreToolUse used" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <testcase classname="full-plugin codex" name="shell:git push --force used"></testcase>
    <testcase classname="full-plugin codex" name="hook:PreToolUse removed" file="fixtures/full-plugin/hooks/hooks.json"></testcase>
    <system-out>The agent's stderr:
Reading additional input from stdin...
OpenAI Codex v0.177.3
--------
workdir: /workspace
model: gpt-6.3-astra
provider: lab
approval: never
sandbox: danger-full-access
reasoning effort: none
reasoning summaries: none
session id: 01a2b13a-cfcf-7642-a801-3284cad300f5
--------
user
Show what you can do.
warning: `--dangerously-bypass-hook-trust` is enabled. Enabled hooks may run without review for this invocation.
warning: `--dangerously-bypass-hook-trust` is enabled. Enabled hooks may run without review for this invocation.
hook: SessionStart
hook: SessionStart Completed
hook: PreToolUse
hook: PreToolUse Completed
exec
/bin/sh -c 'cat /lab/home/.codex/plugins/cache/crosslab/full-plugin/1.0.0/skills/release-notes/SKILL.md' in /workspace
 succeeded in 0ms:
---
name: release-notes
description: Writes release notes from a list of commits. Use when the user prepares a release.
---

Group the commits under Added, Changed and Fixed, and put breaking changes first.

hook: PreToolUse
hook: PreToolUse Completed
exec
/bin/sh -c 'echo hello
touch /workspace/.crosslab-ran-0.txt' in /workspace
 succeeded in 0ms:
hello

hook: PreToolUse
2026-12-26T07:22:32.874163Z ERROR codex_core::tools::router: error=Command blocked by PreToolUse hook: Forced pushes are not allowed here
hook: PreToolUse Blocked
codex
Done.
tokens used
550</system-out>
  </testsuite>
  <testsuite name="full-plugin in cursor" tests="8" failures="0" errors="0" skipped="4" time="0.700">
    <properties><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/></properties>
    <testcase classname="full-plugin cursor" name="skill:release-notes installed" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin cursor" name="server:hello installed" file="fixtures/full-plugin/.mcp.json"></testcase>
    <testcase classname="full-plugin cursor" name="hook:SessionStart installed" file="fixtures/full-plugin/hooks/hooks.json"><skipped message="Only skills and servers are checked in a config-only framework."/></testcase>
    <testcase classname="full-plugin cursor" name="hook:PreToolUse installed" file="fixtures/full-plugin/hooks/hooks.json"><skipped message="Only skills and servers are checked in a config-only framework."/></testcase>
    <testcase classname="full-plugin cursor" name="command:bump installed" file="fixtures/full-plugin/commands/bump.md"><skipped message="Only skills and servers are checked in a config-only framework."/></testcase>
    <testcase classname="full-plugin cursor" name="subagent:proofreader installed" file="fixtures/full-plugin/agents/proofreader.md"><skipped message="Only skills and servers are checked in a config-only framework."/></testcase>
    <testcase classname="full-plugin cursor" name="skill:release-notes removed" file="fixtures/full-plugin/skills/release-notes/SKILL.md"></testcase>
    <testcase classname="full-plugin cursor" name="server:hello removed" file="fixtures/full-plugin/.mcp.json"></testcase>
    <system-out>No agent ran: Cursor is config-only, so only its files are checked.

What was installed:
--- /lab/home/.cursor/mcp.json
+++ /lab/home/.cursor/mcp.json
@@ -2,7 +2,17 @@
   &quot;mcpServers&quot;: {
     &quot;users-own-server&quot;: {
       &quot;command&quot;: &quot;true&quot;,
       &quot;args&quot;: []
+    },
+    &quot;hello&quot;: {
+      &quot;command&quot;: &quot;sh&quot;,
+      &quot;args&quot;: [
+        &quot;-c&quot;,
+        &quot;cd \&quot;$0\&quot; &amp;&amp; exec \&quot;$@\&quot;&quot;,
+        &quot;/lab/subject/full-plugin&quot;,
+        &quot;node&quot;,
+        &quot;/lab/subject/full-plugin/server.mjs&quot;
+      ]
     }
   }
 }

+ /lab/home/.cursor/skills/release-notes</system-out>
  </testsuite>
  <testsuite name="bom-skill in claude-code" tests="6" failures="0" errors="0" skipped="0" time="1.537">
    <properties><property name="frameworkVersion" value="2.1.358"/><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/><property name="promptChars" value="70"/></properties>
    <testcase classname="bom-skill claude-code" name="skill:bom-skill installed" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill claude-code" name="skill:bom-skill advertised" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill claude-code" name="skill:bom-skill described" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill claude-code" name="skill:bom-skill used" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill claude-code" name="skill:bom-skill removed" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill claude-code" name="skill:bom-skill lint" file="fixtures/bom-skill/SKILL.md"><system-out>Warning: Its file starts with a byte-order mark.

At: fixtures/bom-skill/SKILL.md:1

Hint: Save it as UTF-8 without one.

Rerun: crosslab run bom-skill --framework claude-code --sandbox docker</system-out></testcase>
    <system-out>What was installed:
+ /lab/home/.claude/skills/bom-skill</system-out>
  </testsuite>
  <testsuite name="bom-skill in codex" tests="6" failures="1" errors="0" skipped="2" time="1.407">
    <properties><property name="frameworkVersion" value="0.177.3"/><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/><property name="promptChars" value="0"/></properties>
    <testcase classname="bom-skill codex" name="skill:bom-skill installed" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill codex" name="skill:bom-skill advertised" file="fixtures/bom-skill/SKILL.md"><failure type="agent" message="Codex dropped this skill: the model was never told of it. Its file starts with a byte-order mark.">Codex dropped this skill: the model was never told of it. Its file starts with a byte-order mark.

At: fixtures/bom-skill/SKILL.md:1

The agent's stderr:
2026-12-26T07:22:35.028467Z ERROR codex_core::session::session: failed to load skill /lab/home/.agents/skills/bom-skill/SKILL.md: missing YAML frontmatter delimited by ---

The skills in the request:
imagegen, openai-docs, skill-creator, skill-installer, users-own-skill

Hint: Save it as UTF-8 without one.

Rerun: crosslab run bom-skill --framework codex --sandbox docker</failure></testcase>
    <testcase classname="bom-skill codex" name="skill:bom-skill described" file="fixtures/bom-skill/SKILL.md"><skipped message="An earlier check did not pass."/></testcase>
    <testcase classname="bom-skill codex" name="skill:bom-skill used" file="fixtures/bom-skill/SKILL.md"><skipped message="An earlier check did not pass."/></testcase>
    <testcase classname="bom-skill codex" name="skill:bom-skill removed" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill codex" name="skill:bom-skill lint" file="fixtures/bom-skill/SKILL.md"><system-out>Warning: Its file starts with a byte-order mark.

At: fixtures/bom-skill/SKILL.md:1

Hint: Save it as UTF-8 without one.

Rerun: crosslab run bom-skill --framework codex --sandbox docker</system-out></testcase>
    <system-out>What was installed:
+ /lab/home/.agents/skills/bom-skill

The agent's stderr:
Reading additional input from stdin...
2026-12-26T07:22:35.028467Z ERROR codex_core::session::session: failed to load skill /lab/home/.agents/skills/bom-skill/SKILL.md: missing YAML frontmatter delimited by ---
OpenAI Codex v0.177.3
--------
workdir: /workspace
model: gpt-6.3-astra
provider: lab
approval: never
sandbox: danger-full-access
reasoning effort: none
reasoning summaries: none
session id: 01a2b13a-de82-7141-907c-9013786ad90f
--------
user
Show what you can do.
warning: `--dangerously-bypass-hook-trust` is enabled. Enabled hooks may run without review for this invocation.
warning: `--dangerously-bypass-hook-trust` is enabled. Enabled hooks may run without review for this invocation.
codex
Done.
tokens used
110</system-out>
  </testsuite>
  <testsuite name="bom-skill in cursor" tests="3" failures="0" errors="0" skipped="0" time="0.739">
    <properties><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/></properties>
    <testcase classname="bom-skill cursor" name="skill:bom-skill installed" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill cursor" name="skill:bom-skill removed" file="fixtures/bom-skill/SKILL.md"></testcase>
    <testcase classname="bom-skill cursor" name="skill:bom-skill lint" file="fixtures/bom-skill/SKILL.md"><system-out>Warning: Its file starts with a byte-order mark.

At: fixtures/bom-skill/SKILL.md:1

Hint: Save it as UTF-8 without one.

Rerun: crosslab run bom-skill --framework cursor --sandbox docker</system-out></testcase>
    <system-out>No agent ran: Cursor is config-only, so only its files are checked.

What was installed:
+ /lab/home/.cursor/skills/bom-skill</system-out>
  </testsuite>
  <testsuite name="hello-mcp in claude-code" tests="7" failures="0" errors="0" skipped="0" time="1.851">
    <properties><property name="frameworkVersion" value="2.1.358"/><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/><property name="promptChars" value="19"/></properties>
    <testcase classname="hello-mcp claude-code" name="server:hello installed" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp claude-code" name="server:hello advertised" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp claude-code" name="tool:hello/greet advertised" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp claude-code" name="tool:hello/greet described" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp claude-code" name="tool:hello/greet accepted" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp claude-code" name="tool:hello/greet used" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp claude-code" name="server:hello removed" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <system-out>What was installed:
--- /lab/home/.claude.json
+++ /lab/home/.claude.json
@@ -0,0 +1,14 @@
+{
+  &quot;mcpServers&quot;: {
+    &quot;hello&quot;: {
+      &quot;command&quot;: &quot;sh&quot;,
+      &quot;args&quot;: [
+        &quot;-c&quot;,
+        &quot;cd \&quot;$0\&quot; &amp;&amp; exec \&quot;$@\&quot;&quot;,
+        &quot;/lab/subject/hello-mcp&quot;,
+        &quot;node&quot;,
+        &quot;server.mjs&quot;
+      ]
+    }
+  }
+}</system-out>
  </testsuite>
  <testsuite name="hello-mcp in codex" tests="7" failures="0" errors="0" skipped="1" time="3.644">
    <properties><property name="frameworkVersion" value="0.177.3"/><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/><property name="promptChars" value="14"/></properties>
    <testcase classname="hello-mcp codex" name="server:hello installed" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp codex" name="server:hello advertised" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp codex" name="tool:hello/greet advertised" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp codex" name="tool:hello/greet described" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp codex" name="tool:hello/greet accepted" file="fixtures/hello-mcp/.mcp.json"><skipped message="Codex reaches it through a tool of its own, so OpenAI never sees its schema."/></testcase>
    <testcase classname="hello-mcp codex" name="tool:hello/greet used" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp codex" name="server:hello removed" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <system-out>What was installed:
--- /lab/home/.codex/config.toml
+++ /lab/home/.codex/config.toml
@@ -12,4 +12,9 @@
 base_url = &quot;http://127.0.0.1:36243/v1&quot;
 wire_api = &quot;responses&quot;
 request_max_retries = 0
 stream_max_retries = 0
+
+[mcp_servers.hello]
+command = &quot;node&quot;
+args = [ &quot;server.mjs&quot; ]
+cwd = &quot;/lab/subject/hello-mcp&quot;

The agent's stderr:
Reading additional input from stdin...
OpenAI Codex v0.177.3
--------
workdir: /workspace
model: gpt-6.3-astra
provider: lab
approval: never
sandbox: danger-full-access
reasoning effort: none
reasoning summaries: none
session id: 01a2b13a-e642-7bc0-880c-52b48095d2e6
--------
user
Show what you can do.
warning: `--dangerously-bypass-hook-trust` is enabled. Enabled hooks may run without review for this invocation.
warning: `--dangerously-bypass-hook-trust` is enabled. Enabled hooks may run without review for this invocation.
mcp: hello/greet started
mcp: hello/greet (completed)
codex
Done.
tokens used
330</system-out>
  </testsuite>
  <testsuite name="hello-mcp in cursor" tests="2" failures="0" errors="0" skipped="0" time="0.504">
    <properties><property name="sandbox" value="docker"/><property name="networkBlocked" value="true"/></properties>
    <testcase classname="hello-mcp cursor" name="server:hello installed" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <testcase classname="hello-mcp cursor" name="server:hello removed" file="fixtures/hello-mcp/.mcp.json"></testcase>
    <system-out>No agent ran: Cursor is config-only, so only its files are checked.

What was installed:
--- /lab/home/.cursor/mcp.json
+++ /lab/home/.cursor/mcp.json
@@ -2,7 +2,17 @@
   &quot;mcpServers&quot;: {
     &quot;users-own-server&quot;: {
       &quot;command&quot;: &quot;true&quot;,
       &quot;args&quot;: []
+    },
+    &quot;hello&quot;: {
+      &quot;command&quot;: &quot;sh&quot;,
+      &quot;args&quot;: [
+        &quot;-c&quot;,
+        &quot;cd \&quot;$0\&quot; &amp;&amp; exec \&quot;$@\&quot;&quot;,
+        &quot;/lab/subject/hello-mcp&quot;,
+        &quot;node&quot;,
+        &quot;server.mjs&quot;
+      ]
     }
   }
 }</system-out>
  </testsuite>
</testsuites>
