name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  static:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run generate -- --check
      - uses: docker://rhysd/actionlint:1.7.12

  unit:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run test:unit
      - name: Config-only frameworks
        env:
          FRAMEWORKS: "amazon-q,amp,antigravity,claude-desktop,crush,cursor,goose,hermes,junie,kiro,librechat,mistral-vibe,nextchat,openclaw,roo-code,vscode,warp,windsurf,zed" # generated: config-only frameworks, joined
        shell: bash
        run: node dist/src/cli/main.js run hello-skill hello-mcp --sandbox local --framework "$FRAMEWORKS"

  agents:
    name: ${{ matrix.framework }} (${{ matrix.host.sandbox }} on ${{ matrix.host.os }}, Node ${{ matrix.node }})
    strategy:
      fail-fast: false
      matrix:
        framework: [claude-code, cline, codex, continue, copilot, droid, gemini-cli, grok, kilo, kimi-code, opencode, pi, qwen-code] # generated: real frameworks
        node: [20, 24]
        host:
          - { os: ubuntu-latest, sandbox: docker }
          - { os: macos-latest, sandbox: local }
        # Some agents need a newer Node than 20, and the local sandbox has only the host's.
        exclude:
          - { node: 20, host: { os: macos-latest, sandbox: local } }
    runs-on: ${{ matrix.host.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npx mocha tests/e2e/fixtures.test.ts
        env:
          CROSSLAB_TEST_FRAMEWORKS: ${{ matrix.framework }}
          CROSSLAB_TEST_SANDBOXES: ${{ matrix.host.sandbox }}
          CROSSLAB_TEST_NO_SKIP: "1"

  # The rest of tests/e2e: sandboxes, suites, the report in a browser, and both ways of installing.
  end-to-end:
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Let the local sandbox make namespaces
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - uses: mamba-org/setup-micromamba@v2
        with: { environment-name: crush, create-args: "crush=0.46.1 python=3.12 mcp<2", init-shell: none }
      - run: printf "CROSSLAB_TEST_%s_ENV=$MAMBA_ROOT_PREFIX/envs/crush\n" CRUSH PYTHON >> "$GITHUB_ENV"
      # This machine has no cluster, and no registry for Podman.
      - run: npx mocha "tests/{e2e,real,release}/**/*.test.ts" --ignore tests/e2e/fixtures.test.ts --invert --grep "podman|kubernetes"
        env:
          CROSSLAB_TEST_NO_SKIP: "1"

  # The reusable workflow, and through it the action, as a user calls them.
  adoption:
    uses: ./.github/workflows/reusable.yml
    with:
      subjects: |
        hello-skill
        hello-mcp
      shards: 2
