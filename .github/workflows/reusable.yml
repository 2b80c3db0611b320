# For other repositories: runs crosslab in shards, and merges them into one report. See docs/ci.md.
name: crosslab

on:
  workflow_call:
    inputs:
      subjects: { type: string, default: ., description: "The folders to test, one on each line." }
      framework: { type: string, default: "", description: "Frameworks, such as claude-code,codex." }
      sandbox: { type: string, default: auto, description: "auto, docker or local." }
      args: { type: string, default: "", description: More arguments for `crosslab run`. }
      shards: { type: number, default: 1, description: How many jobs share the cells. }
      runs-on: { type: string, default: ubuntu-latest, description: The runner's label. }
      artifact-name: { type: string, default: crosslab-report, description: The name of the merged report. }

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 5
    outputs:
      shards: ${{ steps.list.outputs.shards }}
    steps:
      - id: list
        env:
          SHARDS: ${{ inputs.shards }}
        run: |
          [[ $SHARDS =~ ^[1-9][0-9]?$ ]] || { echo "::error::shards must be a whole number from 1 to 99"; exit 2; }
          echo "shards=[$(seq "$SHARDS" | paste -sd, -)]" >> "$GITHUB_OUTPUT"

  shard:
    needs: plan
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        index: ${{ fromJSON(needs.plan.outputs.shards) }}
    steps:
      # Side by side, so that crosslab's own files are no part of the subject, and the folder keeps its name.
      - uses: actions/checkout@v6
        with:
          path: ${{ github.repository }}
          persist-credentials: false
      - uses: actions/checkout@v6
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: .crosslab
          persist-credentials: false
      - uses: actions/setup-node@v6
        with: { node-version: 24 }
      - uses: ./.crosslab
        with:
          working-directory: ${{ github.repository }}
          subjects: ${{ inputs.subjects }}
          framework: ${{ inputs.framework }}
          sandbox: ${{ inputs.sandbox }}
          args: ${{ inputs.args }}
          shard: ${{ matrix.index }}/${{ inputs.shards }}
          artifact-name: ${{ inputs.artifact-name }}${{ inputs.shards > 1 && format('-shard-{0}', matrix.index) || '' }}

  merge:
    needs: shard
    if: ${{ !cancelled() && inputs.shards > 1 }}
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: .crosslab
          persist-credentials: false
      - uses: actions/setup-node@v6
        with: { node-version: 24 }
      - run: npm ci
        working-directory: .crosslab
      - uses: actions/download-artifact@v8
        with:
          pattern: ${{ inputs.artifact-name }}-shard-*
          path: shards
      # A lone artifact is unpacked with no folder of its own.
      - run: find shards -name events.jsonl -exec node .crosslab/dist/src/cli/main.js merge --out report {} +
      - run: test -s report/report.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.artifact-name }}
          path: report
          overwrite: true
