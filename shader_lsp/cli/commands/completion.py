"""`shader-lsp completion`: a shell's completion script, which shtab makes from the parser."""

from argparse import ArgumentParser, Namespace

from shader_lsp.api.inputs import FINE
from shader_lsp.cli.arguments import build_parser


def completion(arguments: Namespace) -> int:
    import shtab  # no other command needs it

    def mark_paths(parser: ArgumentParser) -> None:
        for action in parser._actions:
            if kind := {"PATH": shtab.FILE, "FILE": shtab.FILE, "DIR": shtab.DIRECTORY}.get(str(action.metavar)):
                vars(action)["complete"] = kind
            for command in action.choices.values() if isinstance(action.choices, dict) else ():
                mark_paths(command)

    mark_paths(parser := build_parser())
    print(shtab.complete(parser, arguments.shell))
    return FINE
