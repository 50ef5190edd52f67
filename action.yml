name: AuditSkill
description: Audit the agent skills in a repository, with a job summary and a SARIF file for code scanning.
inputs:
  path:
    description: What to audit, one target a line.
    default: .
  fail-on:
    description: "The mildest verdict that fails the job: warnings, review or fail."
    default: review
  policy:
    description: A policy file. With a base, it is read from there, so that a pull request cannot excuse itself.
    default: ""
  base:
    description: Report only what is new since this commit. Empty audits everything.
    default: ${{ github.event.pull_request.base.sha }}
  advisories:
    description: Whether to download OSV's advisories first, and check dependencies against them.
    default: "false"
  sarif:
    description: Where to write the SARIF file.
    default: auditskill.sarif
outputs:
  sarif:
    description: The path of the SARIF file. Empty if none could be made.
    value: ${{ steps.audit.outputs.sarif }}
runs:
  using: composite
  steps:
    - name: Install AuditSkill
      shell: bash
      # Away from the checkout, whose files Python would otherwise import.
      working-directory: ${{ runner.temp }}
      run: |
        if [ "$RUNNER_OS" = Windows ]; then python=python bin=Scripts; else python=python3 bin=bin; fi
        "$python" -m venv auditskill
        "auditskill/$bin/python" -m pip install -q -c "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - name: Audit
      id: audit
      shell: bash
      # Inputs go through the environment, so that they are never read as shell code.
      env:
        TARGETS: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        POLICY: ${{ inputs.policy }}
        BASE: ${{ inputs.base }}
        ADVISORIES: ${{ inputs.advisories }}
        SARIF: ${{ inputs.sarif }}
      run: |
        bin=$([ "${RUNNER_OS:-}" = Windows ] && echo Scripts || echo bin)
        auditskill() { "$RUNNER_TEMP/auditskill/$bin/auditskill" "$@"; }
        targets=()
        while IFS= read -r target; do target=${target%$'\r'}; [ -z "$target" ] || targets+=("$target"); done <<< "$TARGETS"
        options=(--fail-on "$FAIL_ON")
        if [ -n "$BASE" ]; then
          git cat-file -e "$BASE^{commit}" 2> /dev/null || git fetch -q --depth 1 origin "$BASE"
          options+=(--base "$BASE")
          if [ -n "$POLICY" ] && git cat-file -e "$BASE:./$POLICY" 2> /dev/null; then
            mkdir -p "$RUNNER_TEMP/base"
            git archive "$BASE" -- "$(dirname "$POLICY")" | (cd "$RUNNER_TEMP/base" && tar -x)
            POLICY=$RUNNER_TEMP/base/$POLICY
          elif [ -n "$POLICY" ] && git ls-files --error-unmatch -- "$POLICY" > /dev/null 2>&1; then
            echo "The policy is new in this pull request, so the default one applies."
            POLICY=
          fi
        fi
        [ -z "$POLICY" ] || options+=(--policy "$POLICY")
        [ "$ADVISORIES" != true ] || auditskill advisories update
        rm -f -- "$SARIF"
        auditskill audit "${options[@]}" --format sarif -- "${targets[@]}" > "$RUNNER_TEMP/auditskill.sarif" || true
        if [ -s "$RUNNER_TEMP/auditskill.sarif" ]; then
          mv -- "$RUNNER_TEMP/auditskill.sarif" "$SARIF"
          echo "sarif=$SARIF" >> "${GITHUB_OUTPUT:-/dev/null}"
        fi
        auditskill audit "${options[@]}" --format markdown -- "${targets[@]}" | tee -a "$GITHUB_STEP_SUMMARY"
