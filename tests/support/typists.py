"""Types a line token by token, as a person does, to see where the errors land meanwhile."""

import re

_TOKEN = re.compile(r"\s*(?:\d[\w.]*|\w+|[-+*/<>=!&|]=|\+\+|--|&&|\|\||->|::|\S)")
_PARTNERS = {"(": ")", "[": "]", "{": "}"}


def stops(line):
    """What the line holds after each token but the last, with and without the brackets that an editor closes."""
    found, closers = [], []
    for token in list(_TOKEN.finditer(line))[:-1]:
        text = token[0].strip()
        if text in _PARTNERS:
            closers.append(_PARTNERS[text])
        elif closers[-1:] == [text]:
            closers.pop()
        found += [line[: token.end()], line[: token.end()] + "".join(reversed(closers))]
    return list(dict.fromkeys(found))


def errors_elsewhere(shader, line):
    errors = (each for each in shader.diagnostics if each.severity == "error")
    return [(each.location.line, each.message) for each in errors if each.location.line != line]
