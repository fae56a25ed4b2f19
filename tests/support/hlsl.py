"""Marker tests for HLSL; see snippets.py."""

from shader_lsp.semantics.model import tree
from tests.support.snippets import check_diagnostics, tidy

NAME = "test.hlsl"


def check(source, **settings):
    return check_diagnostics(source, name=NAME, **settings)


def check_line(line, code, message="", before="", **settings):
    """The line, below the declarations `before`, has just this diagnostic."""
    return check(f"{tidy(before)}\n{line}\n//^ {code}: {message}", **settings)


def in_function(statements, parameters=""):
    return f"export void test({parameters}) {{ {statements} }}"


def checked_expression(text, before="", parameters="", **settings):
    """Its typed tree, where it stands as a statement with no diagnostic."""
    analysis = check(f"{tidy(before)}\n{in_function(f'{text};', parameters)}", **settings).analysis
    statement = analysis.module.items[-1].nodes[-1].body.statements[-1]
    assert isinstance(statement, tree.Evaluate)
    return statement.expression, analysis.language.printer


def type_of(text, before="", parameters="", **settings):
    expression, spelling = checked_expression(text, before, parameters, **settings)
    return spelling.type(expression.type)


def value_of(text, before="", **settings):
    return checked_expression(text, before, **settings)[0].constant
