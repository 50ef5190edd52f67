import atexit
import gc
import sys

from auditskill.imports import distrust_working_folder


def main() -> None:
    distrust_working_folder()
    # Nearly all that start-up allocates lives to the end, so collecting it is time lost.
    gc.set_threshold(100_000, 1, 1)
    atexit.register(gc.freeze)
    match sys.argv[1:]:  # An agent waits for these, so they go without Click.
        case ["hook", "claude" | "gemini" | "codex" | "openclaw" as agent] | ["hook", "claude" as agent, "--ask"]:
            from auditskill.agents.hooks import respond

            sys.exit(respond(agent, ask="--ask" in sys.argv))
    from auditskill import cli

    cli.main()


if __name__ == "__main__":
    main()
