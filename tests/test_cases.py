"""Whole skills: harmless stand-ins for each kind of attack, and honest look-alikes. All model-labelled."""

import json
from pathlib import Path

import pytest
from support import report_of

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for line in path.read_text().splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    assert report_of(files=case["files"]).blocked == (case["expect"] == "block"), case["why"]
