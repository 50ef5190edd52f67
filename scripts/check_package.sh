#!/usr/bin/env bash
# Installs the wheel, and the committed tree by its git URL, each in a new environment outside the checkout.
set -euo pipefail
checkout=$PWD
python=$(realpath --no-symlinks "${PYTHON:-$(command -v python3)}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$python" -m build --wheel --outdir "$work" . > "$work/build.log"
cp -r examples "$work"
cd "$work"
for source in "$work"/*.whl "git+file://$checkout"; do
  rm -rf env
  "$python" -m venv env
  env/bin/pip install -q -c "$checkout/constraints.txt" "$source"
  env/bin/auditskill audit examples/release-notes
  env/bin/python -c 'import auditskill; assert auditskill.audit("examples/pdf-helper").blocked'
  echo "works when installed from ${source##*/}"
done

# The service needs its templates, migrations and examples from the wheel, and no extra.
AUDITSKILL_HOME=$work/home env/bin/python -c 'from auditskill.service.app import create_app; create_app()'
env/bin/auditskill audit examples/release-notes --format html --output report.html

git init -q
git add examples
try_hook() { PRE_COMMIT_HOME=$work/hooks PIP_CONSTRAINT=$checkout/constraints.txt "$python" -m pre_commit try-repo "$checkout" --files "$@"; }
try_hook examples/pdf-helper/scripts/cache.py > hook.log || true
grep 'FAILS_BASIC_AUDIT  pdf-helper' hook.log
echo "works as a pre-commit hook"
