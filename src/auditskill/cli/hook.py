import sys

import click

_AGENTS = ("claude", "gemini", "openclaw")


@click.command("hook")
@click.argument("action", type=click.Choice([*_AGENTS, "install", "uninstall"]), metavar="[install|uninstall]")
@click.argument("agent", type=click.Choice(_AGENTS), required=False, metavar="claude|gemini|openclaw")
def command(action: str, agent: str | None) -> None:
    """Stop a blocked skill as an agent loads it.

    With install or uninstall, edit the agent's settings. Without, answer the agent on standard input and output.

    \b
    Examples:
      auditskill hook install claude
      auditskill hook uninstall gemini
    """
    if (action in _AGENTS) == (agent is not None):
        raise click.UsageError("Name one agent: claude, gemini or openclaw.")
    if agent:
        from auditskill.agents.settings import set_hook, settings_path

        changed = set_hook(agent, wanted=action == "install")
        click.echo(f"{'Hook ' + action + 'ed in' if changed else 'Nothing to change in'} {settings_path(agent)}")
        return
    from auditskill.agents.hooks import respond

    sys.exit(respond(action))
