import click

from auditskill.cli.shared import emit, policy_option
from auditskill.errors import AuditError
from auditskill.formats import rules
from auditskill.formats.data import as_json
from auditskill.plain import plain_name
from auditskill.policy import load_policy
from auditskill.security.rulebook import rulebook_for


@click.command("rules")
@click.argument("rule_id", required=False, metavar="[ID]")
@click.option("--format", "form", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@policy_option
def command(rule_id: str | None, form: str, policy: str | None) -> None:
    """List the rules, or explain one.

    \b
    Examples:
      auditskill rules
      auditskill rules SEC-027
    """
    rulebook = rulebook_for(load_policy(policy))
    chosen = [rule for rule in rulebook.rules.values() if rule_id is None or rule.id == rule_id.upper()]
    if not chosen:
        raise AuditError(f"there is no rule {plain_name(rule_id or '')}; `auditskill rules` lists them")
    described = [rules.describe(rule, rulebook.policy) for rule in chosen]
    if form == "json":
        emit([as_json({"rules": described}) + "\n"])
    elif form == "markdown":
        emit(rules.reference(described))
    else:
        emit(
            line + "\n"
            for line in (rules.explanation(described[0], chosen[0]) if rule_id else rules.listing(described))
        )
