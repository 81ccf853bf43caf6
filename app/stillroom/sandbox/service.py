"""What the sandbox's child process does."""

import sys
import threading

from stillroom.sandbox import javascript, templates
from stillroom.sandbox.limits import PROCESS_BYTES


class SandboxService:
    run_script = staticmethod(javascript.run_script)
    syntax_error = staticmethod(javascript.syntax_error)
    render = staticmethod(templates.render)
    names_in = staticmethod(templates.names_in)

    def __init__(self, cancelled: threading.Event) -> None:
        if sys.platform == "linux":  # Elsewhere, only the parent's watch on its size holds.
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (PROCESS_BYTES, PROCESS_BYTES))

    def ready(self) -> None:
        """So that the time to start is not counted against a script."""
