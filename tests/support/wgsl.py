"""Marker tests for WGSL; see snippets.py."""

from textwrap import indent

from tests.support.snippets import check_diagnostics, tidy

BOUND = "@group(0) @binding(0)"


def check(source):
    return check_diagnostics(source, name="test.wgsl")


def check_body(statements, before=""):
    """The statements stand in a function, below the declarations `before`."""
    return check(f"{tidy(before)}\nfn f() {{\n{indent(tidy(statements), '    ')}\n}}\n")


def check_line(line, code, message=""):
    """A shader of one line has just this diagnostic."""
    return check(f"{line}\n//^ {code}: {message}")
