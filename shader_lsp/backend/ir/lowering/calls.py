"""Calls of user functions. One whose parameters or result SPIR-V cannot pass is inlined."""

from collections.abc import Callable, Sequence

from shader_lsp.backend.ir.builder import constant, zero
from shader_lsp.backend.ir.lowering import operators, unsupported
from shader_lsp.backend.ir.lowering.concrete_types import holds_handle
from shader_lsp.backend.ir.lowering.frame import Frame, Inlining, Lowering
from shader_lsp.backend.ir.lowering.module_info import Anchored
from shader_lsp.backend.ir.lowering.places import NOTHING, Held, Memory, Picked, Place, Split, as_base, copy, spill
from shader_lsp.backend.ir.model import Function, Parameter, Ptr, Space, UnsupportedError
from shader_lsp.semantics.model import symbols, tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import BOOL, VOID, Array, Image, Pointer, Sampler, Struct, Type
from shader_lsp.source.spans import Span

Definition = Anchored[tree.FunctionDefinition]
_PASSABLE_SPACES = {"function": Space.FUNCTION, "private": Space.PRIVATE}


def definition_of(lowering: Lowering, function: symbols.Function) -> Definition:
    unsupported.check_words(function.result_qualifiers.flags if function.result_qualifiers else ())
    if (definition := lowering.survey.definition(function)) is None:
        raise UnsupportedError(f"a call of '{function.name}', which has no body here")
    return definition


def call(frame: Frame, node: tree.Call) -> Place:
    """Written arguments are copied in before the call and out after it, so none of them alias."""
    b, definition = frame.b, definition_of(frame.lowering, node.function)
    if len(node.operands) != len(node.function.parameters):
        raise UnsupportedError(f"a call of '{node.function.name}' that leaves out arguments")
    arguments: list[Place] = []
    copied: list[tuple[Place, Place]] = []
    for parameter, operand in zip(node.function.parameters, node.operands, strict=True):
        if holds_handle(parameter.type):
            arguments.append(frame.place(operand))
        elif not parameter.is_written:
            arguments.append(Held.of(b.convert(frame.value(operand), frame.type(parameter.type))))
        else:
            target = frame.place(operand).resolved()
            if _is_interface(target):
                arguments.append(target)
                continue
            arguments.append(room := frame.temporary(parameter.type, parameter.name))
            if isinstance(room.type, Struct) and room.type is not target.type:
                target = as_base(b, target, room.type)
            if parameter.qualifiers.storage is Storage.INOUT_PARAMETER:
                room.store(b, operators.convert(frame, target.load(b), room.type))
            if not isinstance(operand, tree.Comma):  # that is a value, not a variable
                copied.append((target, room))
    if definition.node in frame.lowering.being_called:  # a checker need not follow code that no entry point reaches
        raise UnsupportedError(f"a recursive call of '{node.function.name}'")
    frame.lowering.being_called.add(definition.node)
    result = invoke(frame, definition, arguments)
    frame.lowering.being_called.remove(definition.node)
    for target, room in copied:
        target.store(b, operators.convert(frame, room.load(b), target.type))
    return result


def _is_interface(place: Place) -> bool:
    """A mesh's output arrays are shared by the work group, so a copy would undo what other invocations write."""
    return isinstance(place, Picked) and isinstance(place.type, Array)


def invoke(frame: Frame, definition: Definition, arguments: Sequence[Place]) -> Place:
    """A written argument is passed by reference."""
    signature = definition.node.function
    types = parameter_types(frame.lowering, signature)
    if types is None or not all(map(_can_pass, types, arguments)):
        return inline(frame, definition, arguments)
    b, function = frame.b, function_of(frame.lowering, definition, types)
    if function.lacks_constants:
        if function in frame.lowering.program.functions:
            frame.lowering.program.functions.remove(function)
        return inline(frame, definition, arguments)
    operands = []
    for type_, argument in zip(types, arguments, strict=True):
        memory = argument.resolved()
        operands.append(
            memory.pointer(b) if isinstance(type_, Ptr) and isinstance(memory, Memory) else argument.load(b)
        )
    return Held.of(b.emit("call", function.type, function, *operands))


def parameter_types(lowering: Lowering, function: symbols.Function) -> list[Type] | None:
    """None if SPIR-V can have no such function."""
    types = [type_ for parameter in function.parameters if (type_ := _parameter_type(lowering, parameter))]
    return types if len(types) == len(function.parameters) and not holds_handle(function.result) else None


def _parameter_type(lowering: Lowering, parameter: symbols.Parameter) -> Type | None:
    type_, concrete = parameter.type, lowering.concrete.type
    if isinstance(type_, Pointer) and type_.space in _PASSABLE_SPACES:
        return Ptr(concrete(type_.pointee), _PASSABLE_SPACES[type_.space])
    if isinstance(type_, Image | Sampler) and not parameter.is_written:
        return Ptr(concrete(type_), Space.HANDLE)
    if holds_handle(type_):
        return None
    return Ptr(concrete(type_), Space.FUNCTION) if parameter.is_written else concrete(type_)


def _can_pass(type_: Type, argument: Place) -> bool:
    if not isinstance(type_, Ptr):
        return True
    memory = argument.resolved()
    return isinstance(memory, Memory) and memory.pointer_type == type_ and not memory.path


def function_of(lowering: Lowering, definition: Definition, types: Sequence[Type]) -> Function:
    node = definition.node
    if node in lowering.functions:
        return lowering.functions[node]
    source = Span(definition.anchor, node.start, node.end)
    function = Function(lowering.concrete.type(node.function.result), name=node.function.name, source=source)
    function.rank = lowering.survey.ranks[node]
    frame = lowering.open(function, definition.anchor)
    for variable, type_ in zip(node.parameters, types, strict=True):
        _bind(frame, variable, _add_parameter(function, variable, type_))
    frame.run(node.body)
    finish(frame, definition)
    lowering.functions[node] = function
    return function


def lower_alone(lowering: Lowering, definition: Definition, stand_in: Callable[[symbols.Variable], Place]) -> None:
    """For a function that nothing need call. What SPIR-V cannot pass to it is replaced by global variables."""
    node = definition.node
    if (types := parameter_types(lowering, node.function)) is not None:
        function_of(lowering, definition, types)
        return
    function = Function(VOID, name=node.function.name, source=Span(definition.anchor, node.start, node.end))
    if not holds_handle(node.function.result):
        function.type = lowering.concrete.type(node.function.result)
    frame = lowering.open(function, definition.anchor)
    arguments = []
    with frame.at(node):
        for variable, parameter in zip(node.parameters, node.function.parameters, strict=True):
            type_ = _parameter_type(lowering, parameter)
            argument = _add_parameter(function, variable, type_) if type_ else stand_in(variable)
            if parameter.is_written and isinstance(argument, Split):  # the function may point it elsewhere
                copy(frame.b, room := frame.temporary(variable.type, variable.name), argument)
                argument = room
            arguments.append(argument)
        result = inline(frame, definition, arguments)
        frame.b.do("ret", *([] if function.type is VOID else [result.load(frame.b)]))
    lowering.program.functions.append(function)


def _add_parameter(function: Function, variable: symbols.Variable, type_: Type) -> Place:
    function.parameters.append(parameter := Parameter(type_, name=variable.name, source=variable.span))
    return Memory.at(parameter) if isinstance(type_, Ptr) else Held.of(parameter)


def finish(frame: Frame, definition: Definition) -> None:
    function, node = frame.b.function, definition.node
    frame.b.source = Span(definition.anchor, max(node.end - 1, node.start), node.end)
    frame.b.do("ret", *([] if function.type is VOID else [zero(function.type)]))
    frame.lowering.program.functions.append(function)


def _bind(frame: Frame, variable: symbols.Variable, argument: Place) -> None:
    """A parameter gets memory of its own only if it is written to, or is an array that may be indexed."""
    is_copy = variable.qualifiers.storage not in (Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER)
    is_written = variable in frame.lowering.survey.written and not isinstance(variable.type, Pointer)
    if is_copy and holds_handle(variable.type) and is_written:
        room = frame.temporary(variable.type, variable.name)
        copy(frame.b, room, argument)
        argument = room
    elif isinstance(argument, Held) and (is_written or isinstance(variable.type, Array)):
        argument = spill(frame.b, argument.value, variable.name)
    frame.locals[variable] = argument


def inline(caller: Frame, definition: Definition, arguments: Sequence[Place]) -> Place:
    b, node = caller.b, definition.node
    frame = caller.lowering.frame(b, definition.anchor)
    for variable, argument in zip(node.parameters, arguments, strict=True):
        _bind(frame, variable, argument)
    result = None if node.function.result is VOID else frame.temporary(node.function.result, node.function.name)
    last = node.body.statements[-1] if node.body.statements else None
    frame.inlining = Inlining(result, any(each is not last and _is_return(each) for each in tree.walk(node.body)))
    if not frame.inlining.is_wrapped:
        frame.run(node.body)
        return result or NOTHING
    loops = (each for each in tree.walk(node.body) if isinstance(each, tree.Loop | tree.Switch))
    if any(_is_return(each) for loop in loops for each in tree.walk(loop)):
        frame.inlining.has_returned = spill(b, constant(BOOL, False), "has_returned")
    with b.inside(b.do("loop").with_blocks(2)[0]):
        frame.run(node.body)
        b.do("break")
    return result or NOTHING


def _is_return(node: tree.TreeNode) -> bool:
    return isinstance(node, tree.Jump) and node.kind is tree.JumpKind.RETURN
