"""The `shader-lsp` program."""

import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from shader_lsp.cli.arguments import build_parser

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    # Trees are many small objects with next to no cycles; the default thresholds would walk them again and again.
    gc.set_threshold(400_000, 5, 10)
    is_serving = arguments.command in (None, "serve")
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    if is_serving or os.environ.get("SHADER_LSP_TRACEBACKS"):
        logging.getLogger("shader_lsp").setLevel(logging.INFO)
    try:
        if is_serving:
            from shader_lsp.server.server import serve

            serve()
        from shader_lsp.cli.commands import COMMANDS

        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        status = COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return _PIPE_CLOSED
