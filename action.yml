name: crosslab
description: Prove that a skill, MCP server or plugin works in real coding agents, with no API key.
branding: { icon: check-square, color: green }

inputs:
  command:
    description: run, or test for your own scenarios, features, mocha tests and shell stages.
    default: run
  subjects:
    description: The folders to test, or for `test` those that hold the tests, one on each line.
    default: .
  framework:
    description: Frameworks, such as claude-code,codex, or all. By default those in crosslab.yaml, or else the default agents.
    default: ""
  sandbox:
    description: auto, docker, kubernetes or local.
    default: auto
  shard:
    description: I/N, to run only that share of the cells.
    default: ""
  args:
    description: More arguments for the command, split at white space. No shell reads them.
    default: ""
  working-directory:
    description: The folder that the subjects are relative to.
    default: .
  artifact-name:
    description: The name under which the report is uploaded. It must differ between jobs. Empty for no upload.
    default: crosslab-report
  baseline:
    description: >-
      A report folder, or default-branch for the last report that the default branch uploaded, which needs the
      permission `actions: read`. Only what is worse than in that report fails.
    default: ""
  baseline-artifact:
    description: The name of the default branch's report, where it is not artifact-name.
    default: ""
  cache:
    description: Whether to keep the agents between runs.
    default: "true"
  reuse:
    description: >-
      With the cache, whether to keep the results of `run` too, and take them where nothing that they depend on has
      changed. A job that is started again by hand runs every cell.
    default: "true"

outputs:
  report:
    description: The report folder, as an absolute path.
    value: ${{ steps.setup.outputs.report }}
  exit-code:
    description: 0 as expected, 1 a check failed, 2 the lab could not test.
    value: ${{ steps.run.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: setup
      name: Set up crosslab
      shell: bash
      env:
        SELECTION: ${{ inputs.sandbox }} ${{ inputs.framework }} ${{ inputs.shard }}
        WORK: ${{ inputs.working-directory }} ${{ inputs.subjects }} ${{ inputs.args }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        # The npm package comes built. A checkout builds itself as it installs.
        [[ -f dist/src/cli/main.js ]] || npm ci --include=dev --no-audit --no-fund
        pins=$({ echo "$SELECTION"; node -v; cat frameworks/{Dockerfile,link-bins.mjs} frameworks/*/package*.json; } | git hash-object --stdin)
        {
          echo "key=crosslab-$RUNNER_OS-$RUNNER_ARCH-$pins"
          echo "results-key=crosslab-results-$RUNNER_OS-$RUNNER_ARCH-$(git hash-object --stdin <<< "$SELECTION $WORK")"
          echo "cache=${CROSSLAB_CACHE_DIR:-$RUNNER_TEMP/crosslab-cache}"
          echo "report=$(mktemp -d "$RUNNER_TEMP/crosslab-report-XXXXXX")"
        } >> "$GITHUB_OUTPUT"

    - id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.setup.outputs.key }}-${{ hashFiles('**/crosslab.yaml', '**/crosslab.yml', '!**/node_modules/**') }}
        path: |
          ${{ steps.setup.outputs.cache }}/agents
          ${{ steps.setup.outputs.cache }}/images.tar

    # A cache is never changed, so each run saves its own, and takes the newest of those before it.
    - id: results
      if: inputs.cache == 'true' && inputs.reuse == 'true' && inputs.command == 'run'
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.setup.outputs.results-key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.setup.outputs.results-key }}-
        path: ${{ steps.setup.outputs.cache }}/results

    - id: baseline
      name: Fetch the default branch's last report
      if: inputs.baseline == 'default-branch'
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPORT: ${{ steps.setup.outputs.report }}
        ARTIFACT: ${{ inputs.artifact-name }}
        BASELINE_ARTIFACT: ${{ inputs.baseline-artifact }}
      run: |
        refuse() { echo "::error title=crosslab::$1"; exit 2; }
        denied="Could not fetch the baseline. The job needs the gh command, and the permission 'actions: read'."
        name=${BASELINE_ARTIFACT:-$ARTIFACT}
        [[ -n $name ]] || refuse "With no artifact-name, a baseline needs baseline-artifact."
        export GH_HOST=${GITHUB_SERVER_URL#*://} GH_ENTERPRISE_TOKEN=$GH_TOKEN
        BRANCH=$(gh api "repos/$GITHUB_REPOSITORY" --jq .default_branch) || refuse "$denied"
        export BRANCH
        # A fork's branch may bear the same name, and its report must not become anybody's baseline.
        runs=$(gh api --method GET --paginate "repos/$GITHUB_REPOSITORY/actions/artifacts" -f name="$name" -f per_page=100 --jq '
          .artifacts[] | select(.expired | not) | .workflow_run
          | select(.head_branch == env.BRANCH and .head_repository_id == .repository_id)
          | .id | tostring | select(. != env.GITHUB_RUN_ID)') || refuse "$denied"
        run=$(sort -n <<< "$runs" | tail -n 1)
        if [[ -z $run ]]; then
          echo "::warning title=crosslab::The default branch has no report yet, so every failure counts."
        else
          gh run download "$run" --repo "$GITHUB_REPOSITORY" --name "$name" --dir "$REPORT-baseline" || refuse "$denied"
        fi

    - id: run
      name: Run crosslab
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CROSSLAB_CACHE_DIR: ${{ steps.setup.outputs.cache }}
        REPORT: ${{ steps.setup.outputs.report }}
        COMMAND: ${{ inputs.command }}
        SUBJECTS: ${{ inputs.subjects }}
        FRAMEWORK: ${{ inputs.framework }}
        SANDBOX: ${{ inputs.sandbox }}
        SHARD: ${{ inputs.shard }}
        ARGS: ${{ inputs.args }}
        BASELINE: ${{ inputs.baseline }}
        CACHE: ${{ inputs.cache }}
        REUSE: ${{ inputs.reuse }}
      run: |
        if [[ $COMMAND != run && $COMMAND != test ]]; then echo "The input 'command' must be run or test." >&2; exit 2; fi
        if [[ -n $BASELINE && $COMMAND != run ]]; then echo "The input 'baseline' is only for the command run." >&2; exit 2; fi
        images=$CROSSLAB_CACHE_DIR/images.tar
        if [[ -f $images ]]; then docker load --quiet --input "$images" || echo "The images will be built again."; fi
        argv=("$COMMAND" --sandbox "$SANDBOX" --out "$REPORT")
        if [[ -n $FRAMEWORK ]]; then argv+=(--framework "$FRAMEWORK"); fi
        if [[ -n $SHARD ]]; then argv+=(--shard "$SHARD"); fi
        if [[ $COMMAND == run && $CACHE == true && $REUSE == true && ${GITHUB_RUN_ATTEMPT:-1} == 1 ]]; then argv+=(--reuse); fi
        if [[ $BASELINE == default-branch ]]; then
          if [[ -d $REPORT-baseline ]]; then argv+=(--baseline "$REPORT-baseline"); fi
        elif [[ -n $BASELINE ]]; then argv+=(--baseline "$BASELINE"); fi
        set -f
        for word in $ARGS; do argv+=("$word"); done
        argv+=(--)
        while read -r subject; do
          if [[ -n $subject ]]; then argv+=("$subject"); fi
        done <<< "${SUBJECTS//$'\r'/}"
        status=0
        node "$GITHUB_ACTION_PATH/dist/src/cli/main.js" "${argv[@]}" || status=$?
        echo "exit-code=$status" >> "$GITHUB_OUTPUT"
        exit "$status"

    # After a failed check too: that is when the next run comes soonest.
    - id: pack
      name: Pack the agents for the cache
      if: >-
        !cancelled() && inputs.cache == 'true' && steps.restore.outputs.cache-hit != 'true' &&
        (steps.run.outputs.exit-code == '0' || steps.run.outputs.exit-code == '1')
      continue-on-error: true
      shell: bash
      env:
        CROSSLAB_CACHE_DIR: ${{ steps.setup.outputs.cache }}
        REPORT: ${{ steps.setup.outputs.report }}
      run: |
        if grep -q '"kind": "docker"' "$REPORT/report.json"; then
          mkdir -p "$CROSSLAB_CACHE_DIR"
          docker images --filter label=crosslab.base --filter 'reference=crosslab-*' --format '{{.Repository}}:{{.Tag}}' |
            xargs docker save --output "$CROSSLAB_CACHE_DIR/images.tar"
        fi

    - if: "!cancelled() && steps.pack.outcome == 'success'"
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.restore.outputs.cache-primary-key }}
        path: |
          ${{ steps.setup.outputs.cache }}/agents
          ${{ steps.setup.outputs.cache }}/images.tar

    - if: "!cancelled() && steps.results.outcome == 'success' && steps.run.outputs.exit-code != ''"
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.results.outputs.cache-primary-key }}
        path: ${{ steps.setup.outputs.cache }}/results

    - if: "!cancelled() && inputs.artifact-name != '' && steps.run.outputs.exit-code != ''"
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.setup.outputs.report }}
        overwrite: true
