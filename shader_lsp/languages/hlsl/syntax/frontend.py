"""HLSL's part in lexing, preprocessing and parsing."""

from operator import attrgetter

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.effects.detection import UPSETTING_WORDS, hints_of
from shader_lsp.languages.hlsl.syntax import declarators, disambiguation, keywords, pragmas, warning_pragmas
from shader_lsp.languages.hlsl.syntax.effects import (
    ASSIGNS_LISTS,
    READS_EFFECTS,
    has_marks,
    mark_effects,
    pass_over_effects,
)
from shader_lsp.languages.hlsl.syntax.item_splitter import HlslItemSplitter
from shader_lsp.languages.hlsl.syntax.lexer import LEXER
from shader_lsp.languages.hlsl.syntax.pragmas import ItemState
from shader_lsp.languages.hlsl.types.names import basic_types
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import NAME, NUMBER, Token, spell
from shader_lsp.syntax.preprocessing.macros import COUNTER, PRAGMA, Macro
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.preprocessing.warning_switches import WarningSwitch
from shader_lsp.syntax.segments import Item

_TEXT = attrgetter("text")
_SPECIAL = keywords.QUALIFIERS | {*keywords.KINDS, "unsigned", "operator"}
_BEFORE_TYPES = frozenset(("(", ",", "unsigned", keywords.QUALIFIER))
_DECLARING_TYPES = frozenset(("struct", "class", "interface", "enum", "using", "typedef", "typename"))
_LASTING = UPSETTING_WORDS | _DECLARING_TYPES | {COUNTER, PRAGMA, "DispatchMesh"}  # the last tells the stage


class HlslSyntax(Syntax[ItemState]):
    grammar = "hlsl"
    keywords = dict.fromkeys(sorted(keywords.QUALIFIERS), keywords.QUALIFIER) | keywords.KINDS
    lexer = LEXER
    statement_frame = "void f() {}"
    has_prototypes = True
    splitter = HlslItemSplitter
    redefinition_code = hlsl_codes.MACRO_REDEFINED

    def classify(self, tokens: list[Token], environment: Environment[Macro], reporter: Reporter) -> list[Token]:
        texts = set(map(_TEXT, tokens))
        if not texts.isdisjoint(("operator", "template")):
            disambiguation.record_dependent_templates(tokens, environment)
            tokens = _with_plain_names(tokens)
        for index, token in () if texts.isdisjoint(_SPECIAL) else enumerate(tokens):
            if token.text in _SPECIAL:
                token.kind = _keyword_kind(tokens, index)
        if ":" in texts:
            tokens = _with_empty_names(tokens)
        written = tokens
        if "<" in texts:
            tokens = disambiguation.mark_templates(tokens, environment)
        if "template" in texts:
            # A method may use a template that its struct declares further down.
            disambiguation.record_templates(tokens, environment)
            tokens = disambiguation.mark_templates(tokens, environment)
        if ">>" in texts:
            disambiguation.report_joined_closers(written, tokens, reporter)
        if "<" in texts and "[" in texts:
            tokens = disambiguation.with_unsized_arguments(tokens)
        if keywords.DECLTYPE in texts:
            disambiguation.mark_decltypes(tokens)
        parameters = set() if texts.isdisjoint(_DECLARING_TYPES) else disambiguation.record_types(tokens, environment)
        if "(" in texts:
            tokens = declarators.without_parentheses(tokens, environment)
        tokens = declarators.with_nameless_marked(tokens, environment)
        if environment.state(READS_EFFECTS):
            tokens = mark_effects(tokens, assigns_lists=bool(environment.state(ASSIGNS_LISTS)))
        elif "{" in texts or "<" in texts:
            pass_over_effects(tokens, reporter)
        if "(" in texts:
            disambiguation.mark_casts(tokens, environment, parameters)
        return tokens

    def classifies_statements_alone(
        self, tokens: list[Token], removed: list[Token], environment: Environment[Macro]
    ) -> bool:
        if environment.state(READS_EFFECTS) and (environment.state(ASSIGNS_LISTS) or has_marks([*tokens, *removed])):
            return False
        return disambiguation.is_local([*tokens, *removed], environment)

    def annotate(self, item: Item[ItemState], environment: Environment[Macro]) -> None:
        item.state = pragmas.matrix_orders(item, environment)
        item.hints = hints_of(item.tokens)

    def needs_body(self, words: set[str]) -> bool:
        return not _LASTING.isdisjoint(words)

    def directive(self, name: Token, arguments: list[Token], preprocessor: Preprocessor) -> bool:
        if name.text == "warning":
            preprocessor.report(hlsl_codes.WARNING_DIRECTIVE, name, f"#warning {spell(arguments)}".rstrip())
        elif name.text == "pragma":
            pragmas.run(arguments, preprocessor)
            warning_pragmas.run(arguments, preprocessor)
        return name.text in ("pragma", "warning") or name.kind == NUMBER  # `# 12 "a.hlsl"`, left by a preprocessor

    def warning_switches(self, directive: list[Token]) -> list[WarningSwitch]:
        return warning_pragmas.switches(directive[2:]) if directive[1].text == "pragma" else []

    def undefined_value(self, name: Token, preprocessor: Preprocessor) -> int:
        return name.text == "true"


def _with_plain_names(tokens: list[Token]) -> list[Token]:
    """Makes `operator +` one name, and drops the `template` of `a.template f<T>()`."""
    result: list[Token] = []
    for token in tokens:
        previous = result[-1] if result else token
        is_open = previous.text in ("operator(", "operator[")
        if result and (is_open or (previous.text == "operator" and token.kind != NAME)):
            result[-1] = Token(NAME, previous.text + token.text, previous.start, token.end, previous.spelled)
        elif token.text != "template" or previous.kind not in (".", "::"):
            result.append(token)
    return result


def _with_empty_names(tokens: list[Token]) -> list[Token]:
    """Names the `uint : 2` of a struct and the `float4 : SV_Position` of a function with the empty string."""
    result = tokens[:2]
    for before, type_, token in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.kind == ":" and type_.kind == NAME:
            is_basic = before.kind in _BEFORE_TYPES and type_.text in basic_types(True)
            if is_basic or before.kind in (";", "{"):
                result.append(Token(NAME, "", type_.end, type_.end, type_.spelled))
        result.append(token)
    return result


def _keyword_kind(tokens: list[Token], index: int) -> str:
    """A keyword used as a name is left a name, so that the checker says so once instead of the parser at each use."""
    text, previous = tokens[index].text, tokens[index - 1] if index else None
    ahead = tokens[index + 1 : index + 3]
    kinds = [token.kind for token in ahead]
    if previous and previous.kind == ".":
        return NAME
    if text in ("typename", "class") and previous and previous.kind in ("<", ",", ">"):
        after = kinds[1:] if kinds[:1] == [NAME] else kinds
        if after[:1] in ([","], [">"], ["="]):
            return "typename"
    if text in keywords.KINDS:
        return keywords.KINDS[text]
    if text == "unsigned":
        return text if ahead and ahead[0].text in basic_types(True) else NAME
    if text in keywords.CONTEXTUAL:
        has_type = kinds[:1] == [NAME] and (kinds[1:] in ([NAME], ["<"], ["::"]) or ahead[0].text in basic_types(True))
        return keywords.QUALIFIER if has_type else NAME
    return keywords.QUALIFIER if text != "operator" and kinds[:1] in ([NAME], ["::"]) else NAME
