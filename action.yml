name: hotlint
description: Run golangci-lint's linters with hotlint, and annotate the findings. Set up Go first.

inputs:
  args:
    description: Flags and patterns for `hotlint run`. Quotes group words; nothing is expanded.
    default: ""
  working-directory:
    description: Where to run, from the repository's root.
    default: .
  verify:
    description: Whether to check the config against its schema first.
    default: "true"

# Inputs reach the scripts only as variables, so that none is ever taken for code.
runs:
  using: composite
  steps:
    - id: identify
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        build=$({ go env GOVERSION GOOS GOARCH; find . -type f -not -path './.git/*' | LC_ALL=C sort | git hash-object --stdin-paths; } | git hash-object --stdin)
        echo "build=$build" >> "$GITHUB_OUTPUT"

    - id: program
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/hotlint/bin
        key: hotlint-program-${{ steps.identify.outputs.build }}

    - id: install
      shell: bash
      run: |
        bin=$RUNNER_TEMP/hotlint/bin
        if [ ! -x "$bin/hotlint" ]; then
          GOFLAGS= GOWORK=off GOTOOLCHAIN=auto go build -C "$GITHUB_ACTION_PATH" -ldflags='-s -w' -o "$bin/hotlint" .
        fi
        PATH=$bin:$PATH hotlint setup golangci-lint
        echo "$bin" >> "$GITHUB_PATH"

    - if: steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/hotlint/bin
        key: ${{ steps.program.outputs.cache-primary-key }}

    - id: store
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/hotlint/cache
        key: hotlint-cache-${{ runner.os }}-${{ github.job }}-${{ inputs.working-directory }}-${{ github.sha }}
        restore-keys: hotlint-cache-${{ runner.os }}-${{ github.job }}-${{ inputs.working-directory }}-

    - id: lint
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        DIRECTORY: ${{ inputs.working-directory }}
        VERIFY: ${{ inputs.verify }}
      run: |
        cd -- "$DIRECTORY"
        export GOLANGCI_LINT_CACHE=$RUNNER_TEMP/hotlint/cache
        printf '%s' "$ARGS" | xargs printf '%s\n' > "$RUNNER_TEMP/hotlint-args"
        args=() config=() previous=
        while IFS= read -r arg; do
          case $previous,$arg in
            -c,* | --config,*) config=(--config "$arg") ;;
            *,-c?* | *,--config=* | *,--no-config) config=("$arg") ;;
          esac
          if [ -n "$arg" ] || [ -n "$previous" ]; then args+=("$arg"); fi
          previous=$arg
        done < "$RUNNER_TEMP/hotlint-args"

        cat > "$RUNNER_TEMP/hotlint-matcher.json" <<'JSON'
        {"problemMatcher": [{"owner": "hotlint", "severity": "error", "pattern": [
          {"regexp": "^([^:]+):(\\d+):(?:(\\d+):)?\\s+(.+ \\(.+\\))$", "file": 1, "line": 2, "column": 3, "message": 4}
        ]}]}
        JSON
        echo "::add-matcher::$RUNNER_TEMP/hotlint-matcher.json"
        # The output quotes the repository's code, which must not command the runner.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        trap 'echo "::$resume::"; echo "::remove-matcher owner=hotlint::"' EXIT

        if [ "$VERIFY" = true ] && hotlint config path "${config[@]}" 2> /dev/null; then
          hotlint config verify "${config[@]}"
        fi
        hotlint run --path-mode=abs "${args[@]}"

    - if: ${{ !cancelled() && steps.lint.outcome != 'skipped' && steps.store.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/hotlint/cache
        key: ${{ steps.store.outputs.cache-primary-key }}
