"""Pygments' lexers, mended where colouring can be lax and we cannot, and spared the work of sorting words."""

from functools import cache

from pygments.lexer import RegexLexer, include, inherit
from pygments.lexers.c_cpp import CppLexer
from pygments.lexers.javascript import JavascriptLexer
from pygments.lexers.python import PythonLexer
from pygments.lexers.rust import RustLexer
from pygments.token import Comment, Name, Number, Operator, Punctuation, String, Text, Whitespace

from shader_lsp.workspace.embedding.hosts import Host

DIRECTIVE = Punctuation.Directive  # the `#` that starts one of C's, and the line break that ends it

_NAME = r"[^\W\d]\w*+"
_BEFORE_REGEX = "return|typeof|instanceof|in|of|void|delete|case|else|do|throw|yield|await"
_OPEN_COMMENT = (r"/\*(?s:.*?)(?:\*/|\Z)", Comment.Multiline)
_NUMBER = (r"\.?\d(?:[eEpP][+-]|\w|\.(?![.a-zA-Z_])|\.(?=[efF]))*+", Number)


class _JavaScript(JavascriptLexer):
    """TypeScript and JSX add no strings, but JSX's text has lone quotes, and its tags have slashes."""

    tokens = {  # noqa: RUF012
        "commentsandwhitespace": [(r"\s+", Whitespace), (r"(?://|<!--)[^\r\n]*", Comment.Single), _OPEN_COMMENT],
        "badregex": [("/", Operator, "#pop")],
        "root": [
            (rf"(?!(?:{_BEFORE_REGEX})\b)(?:[^\W\d]|\$)[\w$]*+", Name),
            include("commentsandwhitespace"),
            _NUMBER,
            (r"[)\]}]|\.(?!\.)|</(?![*/])", Punctuation),
            (r"[{(\[;,]", Punctuation, "slashstartsregex"),
            (r""""(?:\\\r\n|\\.|[^"\\\r\n])*+"?|(?<!\w)'(?:\\\r\n|\\.|[^'\\\r\n])*+'?""", String),
            ("'", Text),
            inherit,
        ],
        "interp-inside": [(r"\{", Punctuation, "braces"), inherit],
        "braces": [(r"\{", Punctuation, "#push"), (r"\}", Punctuation, "#pop"), include("root")],
    }


class _Python(PythonLexer):
    tokens = {  # noqa: RUF012
        "root": [
            (r"\r\n?|\n", Whitespace),
            (r"[ \t]+|\\(?:\r\n?|\n)", Text),
            (r"#[^\r\n]*", Comment.Single),
            include("expr"),
        ],
        "expr": [
            (rf"""(?![a-zA-Z]{{1,2}}["']){_NAME}""", Name),
            (r"[]{}(),;[]", Punctuation),
            (r"(?:[-+*/%|&^]|//|\*\*|<<|>>)=|[<>]=|->", Operator),
            inherit,
        ],
        "name": [(_NAME, Name)],
        **{state: [] for state in ("funcname", "classname", "import", "fromimport", "builtins", "magicfuncs")},
        "bytesescape": [(r"\\\r\n", String.Escape), inherit],
        **{state: [(r"""\\[\\"']""", String.Escape), inherit] for state in ("tdqs", "tsqs", "tdqf", "tsqf")},
    }


class _Rust(RustLexer):
    tokens = {  # noqa: RUF012
        "base": [
            (r"\s+", Whitespace),
            (r"//[^\r\n]*", Comment.Single),
            (r'[bc]?r(#*)"(?s:.*?)(?:"\1|\Z)', String),
            (r'[bc]?"', String, "string"),
            (_NAME, Name),
            _NUMBER,
            (r"::|[-+*/=!<>]=|[-=]>|[{}()\[\],;:#]", Punctuation),
            inherit,
        ],
    }


class _C(CppLexer):
    """Strings in a `#define` count, so a directive is lexed like other code."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"^[ \t]*#[ \t]*if[ \t]+0\b", Comment, "if0"),
            (r"^[ \t]*#", DIRECTIVE, "directive"),
            (r"\r\n?|\n", Whitespace),
            include("code"),
        ],
        "directive": [(r"\r\n?|\n", DIRECTIVE, "#pop"), include("code")],
        "code": [
            (r"[ \t]+|\\(?:\r\n?|\n)", Text),
            (r"//(?:\\\r?\n|[^\r\n])*", Comment.Single),
            _OPEN_COMMENT,
            (r'(?:u8|[uUL])?R"([^\\()\s]{0,16})\((?s:.*?)(?:\)\1"|\Z)', String),
            (r'(?:u8|[uUL])?"', String, "string"),
            (_NAME, Name),
            (r"\.?\d(?:[eEpP][+-]|'?\w|\.)*+", Number),
            (r"::|->|<<|\+\+|--|[-+*/=!<>]=|[{}()\[\],;]", Punctuation),
            include("statements"),
        ],
        "string": [(r"\\\r\n", String), inherit],
    }


_LEXERS: dict[Host, type[RegexLexer]] = {
    Host.JAVASCRIPT: _JavaScript,
    Host.PYTHON: _Python,
    Host.RUST: _Rust,
    Host.C: _C,
}


@cache
def lexer_for(host: Host) -> RegexLexer:
    return _LEXERS[host]()
