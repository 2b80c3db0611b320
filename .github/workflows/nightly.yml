# Runs the fixtures on each agent's pinned and newest versions. A job is red when the newest is worse.
name: Newest agents

on:
  schedule:
    - cron: 17 3 * * *
  workflow_dispatch:

permissions:
  contents: read

jobs:
  compare:
    strategy:
      fail-fast: false
      matrix:
        framework: [claude-code, cline, codex, continue, copilot, droid, gemini-cli, grok, kilo, kimi-code, opencode, pi, qwen-code] # generated: real frameworks
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      FRAMEWORK: ${{ matrix.framework }}
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - run: npx tsx scripts/nightly.ts "$FRAMEWORK" --sandbox docker | tee -a "$GITHUB_STEP_SUMMARY"
        shell: bash
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: nightly-${{ matrix.framework }}
          path: crosslab-report
