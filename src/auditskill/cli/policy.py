import json

import click
import msgspec

from auditskill.cli.shared import policy_option, say
from auditskill.policy import Policy, load_policy
from auditskill.report import Severity


@click.group("policy")
def command() -> None:
    """Show the policy that applies, or its schema.

    \b
    Example:
      auditskill policy show
    """


@command.command()
@policy_option
def show(policy: tuple[str, ...]) -> None:
    """Print what comes of merging the system's policy and yours, as JSON.

    \b
    Example:
      auditskill policy show --policy company.toml --policy team.toml
    """
    say(msgspec.json.format(msgspec.json.encode(load_policy(policy))).decode())


@command.command()
def schema() -> None:
    """Print a JSON Schema of policy files, for editors.

    \b
    Example:
      auditskill policy schema > policy.schema.json
    """
    described = msgspec.json.schema(Policy)
    for key in ("severity", "severity_at_least"):
        described["$defs"]["Policy"]["properties"][key]["additionalProperties"] = {"enum": list(Severity)}
    say(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **described}, indent=2))
