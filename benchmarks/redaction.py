"""How much of honest documents is redacted, and how long 10 MB takes, ordinary or built to be slow.

python benchmarks/redaction.py CORPUS
"""

import csv
import random
import re
import string
import sys
import time
from pathlib import Path

from auditskill.egress import redact_for_egress

SIZE = 10_000_000
BEGIN = "-----BEGIN PRIVATE " + "KEY-----"
SLOW = [
    *("a", "a.", "a@", "1.", "a://", "a://b:", "/home/", "eyJ", "Bearer ", "sk-", "a\u200b", "aA1", BEGIN),
    *("a@b.co ", "1.1.1.1 ", "a.lan ", "/home/a ", "Bearer 1234567890 ", "AKIA" + "A" * 16 + " ", "a" * 32 + " "),
    *("a.internal1.1.1.1 ", "password=abcd ", "-u a:bcde ", "password>"),
]


def seconds(text: str) -> float:
    started = time.process_time()
    redact_for_egress(text)
    return time.process_time() - started


def main(corpus: Path) -> None:
    rows = csv.DictReader((corpus / "labels.csv").read_text().splitlines())
    documents = [
        (corpus / row["id"] / "SKILL.md").read_text(errors="replace") for row in rows if row["set"] == "vendor"
    ]
    total = sum(map(len, documents))
    kept = sum(len(re.sub(r"«REDACTED:\w+»", "", redact_for_egress(document))) for document in documents)
    print(f"redacted: {1 - kept / total:.3%} of the characters of {len(documents)} documents")
    print(f"10 MB of them: {seconds(''.join(documents)[:SIZE]):.2f} s")
    texts = {repr(unit): unit * (SIZE // len(unit.encode())) for unit in SLOW}
    texts["random"] = "".join(random.Random(0).choices(string.ascii_letters + string.digits + " .@/", k=SIZE))
    texts["all of these"] = "".join(text[: SIZE // len(texts)] + "\n" for text in texts.values())
    for took, name in sorted(((seconds(text), name) for name, text in texts.items()), reverse=True)[:8]:
        print(f"10 MB of {name}: {took:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
