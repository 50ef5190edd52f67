import os

import pytest


@pytest.fixture(autouse=True)
def empty_home(tmp_path_factory, monkeypatch):
    """No test sees the policy or keys of whoever runs it."""
    for name in [name for name in os.environ if name.startswith("AUDITSKILL_")]:
        monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("AUDITSKILL_HOME", str(home))
    return home
