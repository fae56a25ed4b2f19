"""The `shader-lsp` program."""

import logging
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from shader_lsp.api.runtime import analysis_runtime
from shader_lsp.cli.arguments import parse_arguments, settings_of
from shader_lsp.cli.output import WRITING
from shader_lsp.cli.streams import is_closed_pipe, prepare_streams, settle_streams
from shader_lsp.source.deep_stack import on_deep_stack

_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(argv)
    is_serving = arguments.command in (None, "serve")
    if not is_serving:
        prepare_streams()
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    if is_serving or os.environ.get("SHADER_LSP_TRACEBACKS"):
        logging.getLogger("shader_lsp").setLevel(logging.INFO)
    with analysis_runtime(), suppress(KeyboardInterrupt):
        if is_serving:
            from shader_lsp.server.server import serve

            serve()
        try:
            return _run(arguments)
        except OSError as error:
            return _fail(error)
    return _exit_interrupted()


def _run(arguments: Namespace) -> int:
    from shader_lsp.cli.commands.registry import COMMANDS

    try:
        Path.cwd()
    except FileNotFoundError:
        _say("the working folder no longer exists")
        return _FAILED
    for folder in settings_of(arguments).missing_folders():
        _say(f"warning: there is no include folder '{folder}'")
    command = partial(COMMANDS[arguments.command], arguments)
    # These may fork, which is safe only with one thread, so they take a deep stack for each file instead.
    status = command() if arguments.command in ("check", "format") else on_deep_stack(command)
    sys.stdout.flush()
    return status


def _fail(error: OSError) -> int:
    """Inputs and output files have their own messages, so this is nearly always standard output."""
    if not is_closed_pipe(error):
        what = f"cannot use {error.filename}" if error.filename else "cannot write the output"
        with suppress(OSError):
            _say(f"{what}: {(error.strerror or str(error)).lower()}")
    settle_streams()
    return _PIPE_CLOSED if is_closed_pipe(error) else _FAILED


def _say(message: str) -> None:
    from shader_lsp.cli.text_report import printable

    print(printable(f"shader-lsp: {message}"), file=sys.stderr)


def _exit_interrupted() -> NoReturn:
    """Not by returning: the analysis thread is still at work, and may hold the lock of a stream."""
    with suppress(KeyboardInterrupt):
        WRITING.acquire()
        settle_streams()
    os._exit(_INTERRUPTED)
