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
    description: A policy file. Take it from the base branch, or a pull request can excuse itself.
    default: ""
  sarif:
    description: Where to write the SARIF file.
    default: auditskill.sarif
outputs:
  sarif:
    description: The path of the SARIF file.
    value: ${{ inputs.sarif }}
runs:
  using: composite
  steps:
    - name: Install AuditSkill
      shell: bash
      # Away from the checkout, whose files Python would otherwise import.
      working-directory: ${{ runner.temp }}
      run: |
        python3 -m venv auditskill
        auditskill/bin/pip install -q -c "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - name: Audit
      shell: bash
      # Inputs go through the environment, so that they are never read as shell code.
      env:
        TARGETS: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        AUDITSKILL_POLICY: ${{ inputs.policy }}
        SARIF: ${{ inputs.sarif }}
      run: |
        targets=()
        while IFS= read -r target; do [ -z "$target" ] || targets+=("$target"); done <<< "$TARGETS"
        audit() { "$RUNNER_TEMP/auditskill/bin/auditskill" audit --fail-on "$FAIL_ON" "$@" -- "${targets[@]}"; }
        audit --format sarif > "$RUNNER_TEMP/auditskill.sarif" || true
        rm -f -- "$SARIF" && mv -- "$RUNNER_TEMP/auditskill.sarif" "$SARIF"
        audit --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
