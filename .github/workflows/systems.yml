name: Systems
on: [push, pull_request]
permissions: {contents: read}
jobs:
  run:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run: {shell: bash}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - run: python -m pip install -q .
      - name: Audit, survey and hook, as a user would
        run: |
          auditskill add examples/release-notes --global
          cp -r examples/pdf-helper ~/.claude/skills/
          auditskill hook install claude
          auditskill installed --agent claude && exit 1 || test $? -eq 1
          call='{"hook_event_name": "PreToolUse", "tool_name": "Skill", "tool_input": {"skill": "pdf-helper"}}'
          echo "$call" | auditskill hook claude | grep FAILS_BASIC_AUDIT
