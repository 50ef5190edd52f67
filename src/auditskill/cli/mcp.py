import importlib.util
from pathlib import Path

import click

from auditskill.agents import environment
from auditskill.agents.own_variables import without_the_projects
from auditskill.cli.shared import policy_option, registry_option
from auditskill.errors import AuditError
from auditskill.policy import load_policy


@click.command("mcp")
@registry_option
@policy_option
def command(registry: str, policy: tuple[str, ...]) -> None:
    """Serve an agent over MCP, on standard input and output.

    \b
    Example:
      claude mcp add auditskill -- auditskill mcp --registry clawhub
    """
    if importlib.util.find_spec("mcp") is None:
        raise AuditError("the `mcp` extra is missing: pip install '.[mcp]' in AuditSkill's folder")
    from auditskill.agents.mcp import create_server

    with environment.steered_by(without_the_projects(environment.inherited(), [Path.cwd()])):
        create_server(lambda: load_policy(policy), registry).run()
