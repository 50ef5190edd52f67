"""How complete the list of capabilities is, against labels.

    python benchmarks/capabilities.py LABELS CORPUS...

LABELS maps the id of a skill in a CORPUS to the `hosts` that it contacts and the `secrets` that it reads. A host under
`maybe_hosts`, such as one that only an example contacts, need not be listed and is not wrong if it is.
"""

import argparse
import json
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

from auditskill.load import targets
from auditskill.pipeline import audit_skill
from auditskill.policy import Policy


def is_among(host: str, hosts: list[str]) -> bool:
    return any(fnmatchcase(host, each) or fnmatchcase(each, host) for each in hosts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--list", action="store_true", help="name what is missed or wrong")
    options, counts = parser.parse_args(), Counter[str]()
    for name, label in json.loads(options.labels.read_text()).items():
        if not (folder := next((each / name for each in options.corpora if (each / name).is_dir()), None)):
            parser.error(f"{name} is labelled, but none of the corpora holds it")
        report = audit_skill(targets.read_one(str(folder)), Policy(), with_needs=True)
        listed = list(report.needs.hosts)  # These are the listed hosts under their real names, less the local ones.
        faults = {
            "hosts missed": [host for host in label["hosts"] if not is_among(host, listed)],
            "hosts wrong": [host for host in listed if not is_among(host, label["hosts"] + label["maybe_hosts"])],
            "secrets missed": [each for each in label["secrets"] if each not in report.capabilities.secrets],
        }
        counts.update({kind: len(found) for kind, found in faults.items()})
        counts.update(hosts=len(label["hosts"]), listed=len(listed), secrets=len(label["secrets"]))
        if options.list and any(faults.values()):
            print(folder, {kind: found for kind, found in faults.items() if found})
    for kind in ("hosts", "secrets"):
        print(f"{kind} listed: {counts[kind] - counts[f'{kind} missed']} of {counts[kind]}")
    print(f"listed hosts that are wrong: {counts['hosts wrong']} of {counts['listed']}")


if __name__ == "__main__":
    main()
