import atexit
import gc
import os
import sys

from auditskill.support.search_path import distrust_working_folder


def main() -> None:
    distrust_working_folder()
    # Nearly all that start-up allocates lives to the end, so collecting it is time lost.
    gc.set_threshold(100_000, 1, 1)
    atexit.register(gc.freeze)
    match sys.argv[1:]:  # An agent waits for its hook, so the hook skips the cost of importing Click.
        case ["hook", "claude" | "gemini" | "codex" | "openclaw" as agent, *options]:
            pinned = dict(each.removeprefix("--env=").partition("=")[::2] for each in options if each[:6] == "--env=")
            ask = agent == "claude" and "--ask" in options
            confine = agent == "claude" and "--confine" in options
            if len(pinned) + ask + confine == len(options):
                from auditskill.agents.hooks import respond

                os._exit(respond(agent, pinned, ask=ask, confine=confine))  # The answer is flushed: skip the clean-up.
    from auditskill import cli

    cli.main()


if __name__ == "__main__":
    main()
