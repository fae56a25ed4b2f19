"""Function prototypes and signatures."""

from collections.abc import Iterable

from shader_lsp.languages.glsl.checking import subroutines
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declared import Declared, Place, Written
from shader_lsp.languages.glsl.checking.operators import require_array_value
from shader_lsp.languages.glsl.checking.qualifiers import read_qualifiers, resolve, unqualified
from shader_lsp.languages.glsl.rules.declaration import check_declared, check_global_name, check_new_name
from shader_lsp.languages.glsl.tables.words import constructs
from shader_lsp.languages.glsl.types.specifiers import check_type, declared_type, qualifiers_and_type
from shader_lsp.languages.glsl.types.traits import has_open_size
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Parameter, Role
from shader_lsp.semantics.model.types import ERROR, VOID, Type, is_error
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import ABSENT, Node

DEFINED = Key[tuple[Function, ...]]("defined")  # for each name, the overloads that have a body
_RESULT, _IN = Storage.PRIVATE, Storage.IN_PARAMETER
_DIRECTIONS = {
    "": Storage.IN_PARAMETER,
    "in": Storage.IN_PARAMETER,
    "out": Storage.OUT_PARAMETER,
    "inout": Storage.INOUT_PARAMETER,
}


def declare_function(context: Context, prototype: Node, role: Role) -> tuple[Function, list[Node]]:
    """Gives the signature, and each parameter's name (ABSENT if it has none)."""
    qualifiers, type_node = qualifiers_and_type(prototype)
    name = prototype.name
    written = read_qualifiers(context, qualifiers) if qualifiers.children else None
    result = check_type(context, type_node)
    if written or not (resolved := unqualified(context, result, _RESULT, type_node)):
        resolved = _result_qualifiers(context, Declared(Place.RESULT, type_node, result, _RESULT, written or Written()))
    nodes = prototype.parameters.children
    if len(nodes) == 1 and nodes[0].type.text == "void" and nodes[0].declarator is ABSENT:
        nodes = []
    parameters, names = [], list[Node]()
    for node in nodes:
        parameters.append(_parameter(context, node, names))
    function = Function(name.text, tuple(parameters), result, resolved)
    check_new_name(context, name)
    if written and written.subroutine and not written.subroutine.children:
        subroutines.declare_type(context, name, function)
    else:
        if written and written.subroutine:
            subroutines.check_implements(context, function, written.subroutine.children)
        _register(context, name, function, role)
    if written and (instruction := written.spirv.get("spirv_instruction")):
        if role is Role.DEFINITION:
            context.report(codes.INVALID_QUALIFIER, instruction, "a function that is an instruction cannot have a body")
        else:
            _record_definition(context, name, function, may_repeat=True)
    return function, names


def _result_qualifiers(context: Context, declared: Declared) -> Qualifiers:
    if has_open_size(declared.type):
        context.report(codes.INVALID_ARRAY_SIZE, declared.name, "an array that a function returns needs a size")
    require_array_value(context, declared.name, declared.type, "returning")
    check_declared(context, declared)
    return resolve(context, declared)


def _parameter(context: Context, node: Node, names: list[Node]) -> Parameter:
    """Adds its name to the list."""
    qualifiers, declarator = node.qualifiers, node.declarator
    written = read_qualifiers(context, qualifiers) if qualifiers.children else None
    type_, name = check_type(context, node.type), ABSENT if declarator is ABSENT else declarator.name
    names.append(name)
    is_bare = written is None and name is not ABSENT and declarator.dimensions is declarator.initializer is ABSENT
    if is_bare and (resolved := unqualified(context, type_, _IN, name)):
        check_new_name(context, name)
        return Parameter(name.text, type_, resolved)
    return _qualified_parameter(context, node, written or Written(), type_)


def _qualified_parameter(context: Context, node: Node, written: Written, type_: Type) -> Parameter:
    type_node, declarator = node.type, node.declarator
    word = "inout" if written.storage is Storage.INOUT_PARAMETER else written.storage_word.text
    if word not in _DIRECTIONS:
        context.report(codes.INVALID_QUALIFIER, written.storage_word, f"a parameter cannot be '{word}'")
    elif "const" in written.flags and word.endswith("out"):
        context.report(codes.INVALID_QUALIFIER, written.storage_word, f"'{word}' cannot be combined with 'const'")
    name = ABSENT
    if declarator is not ABSENT:
        name, default = declarator.name, declarator.initializer
        type_ = declared_type(context, type_, declarator)
        check_new_name(context, name)
        if default is not ABSENT:
            context.report(codes.INVALID_INITIALIZER, default, "GLSL has no default arguments")
    elif type_ is VOID:
        context.report(codes.INVALID_TYPE, type_node, "'void' must be the only thing in a parameter list")
        type_ = ERROR
    if has_open_size(type_) and not context.item.lacks_context:
        context.report(codes.INVALID_ARRAY_SIZE, node, "an array parameter needs a size")
    storage = _DIRECTIONS.get(word, Storage.IN_PARAMETER)
    declared = Declared(Place.PARAMETER, node if name is ABSENT else name, type_, storage, written)
    check_declared(context, declared)
    return Parameter(name.text, type_, resolve(context, declared))


def _register(context: Context, name: Node, function: Function, role: Role) -> None:
    context.add_reference(name, function, role)
    if not name.text:
        return
    if name.text == (context.options.entry or "main"):
        _check_main(context, name, function)
    check_global_name(context, name)
    if context.version.number == 100:
        _check_against_builtins(context, name, function)
    bound = context.function_key(name.text)
    siblings = context.lookup_innermost(bound)
    if siblings is not None and not isinstance(siblings, tuple):
        context.report_redeclared(name, siblings)
        return
    if siblings is None and context.scopes and isinstance(outer := context.lookup(bound), tuple):
        siblings = outer
    key = function.key
    earlier = _with_key(siblings, key) if siblings else None
    if earlier is None:
        context.bind(bound, (*(siblings or ()), function))
    elif any(map(is_error, key[1])):
        return
    elif difference := _difference(context, earlier, function):
        message = f"'{name.text}' was declared with {difference}"
        context.report(codes.CONFLICTING_FUNCTION, name, message, Note("first declared here", earlier))
    if role is Role.DEFINITION:
        _record_definition(context, name, function)


def _check_against_builtins(context: Context, name: Node, function: Function) -> None:
    rivals = context.builtin_functions(name.text)
    usable = (each for each in rivals if "needs" not in each.tags or context.allows(each.tags["needs"]))
    if _with_key(usable, function.key):
        context.report(codes.CONFLICTING_FUNCTION, name, f"GLSL ES cannot redefine the built-in '{name.text}'")


def _with_key(functions: Iterable[Function], key: object) -> Function | None:
    for each in functions:
        if each.key == key:
            return each
    return None


def _difference(context: Context, earlier: Function, later: Function) -> str:
    if earlier.result != later.result and not is_error(earlier.result) and not is_error(later.result):
        return f"the result {context.quoted(earlier.result)}"
    for position, (first, second) in enumerate(zip(earlier.parameters, later.parameters, strict=True), 1):
        if first.qualifiers.storage is not second.qualifiers.storage:
            return f"'{first.qualifiers.storage.value.split()[0]}' for parameter {position}"
        if ("const" in first.qualifiers.flags) != ("const" in second.qualifiers.flags):
            return f"{'' if 'const' in first.qualifiers.flags else 'no '}'const' for parameter {position}"
        if first.qualifiers.precision != second.qualifiers.precision and context.version.is_es:
            return f"'{first.qualifiers.precision}' for parameter {position}"
    return ""


def _record_definition(context: Context, name: Node, function: Function, *, may_repeat: bool = False) -> None:
    key = DEFINED.of(name.text)
    defined = context.environment.state(key) or ()
    if defined and _with_key(defined, function.key) and not may_repeat:
        context.report(codes.CONFLICTING_FUNCTION, name, f"'{name.text}' already has a body with these parameters")
    else:
        context.environment.set_state(key, (*defined, function))


def _check_main(context: Context, name: Node, function: Function) -> None:
    if function.parameters or function.result not in (VOID, ERROR):
        context.report(codes.INVALID_ENTRY_POINT, name, f"the entry point must be 'void {name.text}()'")
    elif (construct := f"stage-{context.stage}") in constructs():
        context.require(name, construct)
