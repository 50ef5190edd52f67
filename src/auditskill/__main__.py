import sys

from auditskill.imports import distrust_working_folder


def main() -> None:
    distrust_working_folder()
    if len(sys.argv) == 3 and sys.argv[1] == "hook" and sys.argv[2] in ("claude", "gemini", "openclaw"):
        from auditskill.agents.hooks import respond  # An agent waits for this, so it goes without Click.

        sys.exit(respond(sys.argv[2]))
    from auditskill import cli

    cli.main()


if __name__ == "__main__":
    main()
