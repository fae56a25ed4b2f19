"""The state of the checker within one HLSL item, and how names are found and declared."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from shader_lsp.languages.hlsl.checking.summary import Summary
from shader_lsp.languages.hlsl.syntax import keywords
from shader_lsp.languages.hlsl.syntax.pragmas import ItemState
from shader_lsp.languages.hlsl.tables import builtins
from shader_lsp.languages.hlsl.types.entities import (
    Enumeration,
    Instance,
    Meaning,
    Namespace,
    Origin,
    OwnMeaning,
    Record,
    Scope,
    Surroundings,
    Template,
    TemplateArgument,
    UsedNamespaces,
)
from shader_lsp.languages.hlsl.types.printer import PRINTER
from shader_lsp.languages.hlsl.version import version_of
from shader_lsp.semantics.checker import CheckedItem, Checker
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, Function, Variable
from shader_lsp.semantics.model.types import Struct, Type
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, Key, is_key
from shader_lsp.source.problems import Code, Note, Problem
from shader_lsp.source.spans import Extent, Span
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.segments import Item

_T = TypeVar("_T")
# The open namespaces, outermost first: each one's prefix, and where it starts.
NAMESPACES = Key[tuple[tuple[str, Span], ...]]("namespaces")
# Each `using namespace`: the namespace that has the directive, and the one that it names.
_USING = Key[tuple[tuple[str, str], ...]]("using")
_HIDDEN = Key[Meaning]("hidden")  # of a struct or enum whose name a variable of the same scope has taken
_HOMES = Key[tuple[str, ...]]("homes")  # of a name, where names are loose: the namespaces that declare it
_NOTES_KEPT = 8
_LISTS_OF = attrgetter(*(each.name for each in fields(Summary) if each.default_factory is list))
_TYPES = Struct, Alias, Template


@dataclass(slots=True)
class Body:
    """The state within one function's body."""

    this: Variable | None = None
    loops: int = 0
    switches: list[tuple[Type, dict[object, Node]]] = field(default_factory=list)  # each with its labels so far
    dispatches_mesh: bool = False  # itself, or through a callee
    overruns: list[tree.Index] = field(default_factory=list)  # constant indices past the end
    inner_changes: set[tree.Expression] = field(default_factory=set)  # `i++` and the like within larger expressions
    loop_variables: set[Variable] = field(default_factory=set)  # those that outlive their loops


class Context(Checker[ItemState, Summary, OwnMeaning], ABC):
    printer = PRINTER

    def __init__(self, item: Item[ItemState], environment: Environment[Meaning]) -> None:
        super().__init__(item, environment)
        self.version = version_of(self.options)
        self.has_loose_names = bool(self.version.compiler and self.version.compiler.has_loose_names)
        opened = self.state(NAMESPACES)
        environment.note_reads([_USING.name])  # for `_is_flat`
        self._has_local_using = False
        self.namespace: str = opened[-1][0] if opened else ""
        self.owner: Record | None = None  # the struct whose members or methods are being checked
        self.body = Body()
        self.summary = Summary()
        # Inside a template whose parameters are not known, and so have the type `ERROR`.
        self.is_generic = False
        self.generic: dict[Node, Function] = {}
        self.postponed: list[Callable[[], None]] | None = None  # method bodies, until their struct is complete
        self.instance_depth = 0
        self.instances_made = 0
        self.signatures: dict[object, Instance | None] = {}  # what each function template gave for a call's types
        # For a name with many overloads, and a count of parameters: those, and their places by the parameters' types.
        self.overloads_by_types: dict[tuple[str, int], tuple[tuple[Function, ...], dict[object, list[int]]]] = {}
        self.limit_problem: Problem | None = None  # once templates have run into a limit
        # Expressions of literals alone that have no value, as `c ? 1.0 : 0.5`: each as it was before it got a type.
        self.literal_choices: dict[tree.Expression, tree.Conditional | tree.Binary] = {}
        self.open_instances: set[object] = set()  # the keys of the functions whose bodies have been started

    # The three kinds of syntax hold one another. Their modules call each other through these.

    @abstractmethod
    def expression(self, node: Node) -> tree.Expression: ...

    @abstractmethod
    def statement(self, node: Node) -> list[tree.Statement]: ...

    @abstractmethod
    def tag_type(self, node: Node, origin: Origin | None = None) -> Type:
        """Declares a struct or an enum; with an `origin`, an instance of a template."""

    @abstractmethod
    def instance(self, template: Template, arguments: list[TemplateArgument], where: Node) -> Meaning:
        """The type or variable that the template gives; `ERROR` if it gives none."""

    def tally(self) -> object:
        body, summary = self.body, self.summary
        if body.dispatches_mesh:  # a second such call would not show
            return object()
        return len(body.overruns), len(body.inner_changes), *map(len, _LISTS_OF(summary)), self.instances_made

    def is_in_plain_body(self) -> bool:
        """Only there can statements be replayed."""
        return self.function is not None and not (self.owner or self.instance_depth or self.is_generic)

    def state(self, key: Key[tuple[_T, ...]]) -> tuple[_T, ...]:
        """A tuple in the environment; empty if it is not there."""
        return self.environment.state(key) or ()

    def append_state(self, key: Key[tuple[_T, ...]], entry: _T) -> None:
        self.environment.set_state(key, (*self.state(key), entry))

    def matrix_order_at(self, specifier: Node) -> str:
        """What a pragma has set where the type is written; empty if none has."""
        orders = self.item.state
        return orders.at(specifier) if orders else ""

    @property
    def prefix(self) -> str:
        """What qualifies the names that are declared here."""
        return self.owner.prefix if self.owner else self.namespace

    def add_global_nodes(self, nodes: list[tree.Statement]) -> None:
        """Of a template as first checked, only the expressions are kept, for hovers."""
        if not self.is_generic:
            self.result.nodes += nodes
            return
        statements = (each for node in nodes for each in tree.walk(node) if isinstance(each, tree.Statement))
        children = (child for statement in statements for child in statement.children())
        self.result.loose_expressions += [child for child in children if isinstance(child, tree.Expression)]

    def require_2021(self, where: Extent, what: str) -> None:
        if self.version.compiler:
            self.report(
                codes.UNAVAILABLE_FEATURE, where, f"{what} needs HLSL 2021, which {self.version.compiler.name} lacks"
            )
        elif self.version.year < 2021:
            self.report(codes.UNAVAILABLE_FEATURE, where, f"{what} needs HLSL 2021")

    # Names

    def meanings(self, name: str) -> Iterator[Meaning]:
        """All that the name stands for, from the innermost scope out. Built-ins are not among them."""
        for scope in reversed(self.scopes):
            if name in scope:
                yield scope[name]
        namespace = self.namespace
        while True:
            if (meaning := self.find_in(namespace, name)) is not None:
                yield meaning
            if not namespace:
                break
            namespace = namespace[: namespace.rfind("::", 0, -2) + 2] if namespace.count("::") > 1 else ""
        for scope in self.scopes:
            if isinstance(used := scope.get(_USING.name), UsedNamespaces):
                yield from filter(None, (self.find_in(each, name) for each in used.prefixes))
        if self.has_loose_names:  # any namespace that is less deep than this one is searched too
            homes = (each for each in self.state(_HOMES.of(name)) if each.count("::") < self.namespace.count("::"))
            yield from filter(None, (self.environment.get(each + name) for each in reversed(list(homes))))

    def find_in(self, namespace: str, name: str) -> Meaning | None:
        """Looks in the namespaces that it uses too; their overloads add up."""
        found = self.environment.get(namespace + name)
        if directives := self.state(_USING):
            reached = [namespace]
            for each in reached:
                reached += [used for user, used in directives if user == each and used not in reached]
            for other in filter(None, (self.environment.get(each + name) for each in reached[1:])):
                if isinstance(found, tuple) and isinstance(other, tuple):
                    found = (*found, *other)
                found = found or other
        return found

    def lookup(self, name: str) -> Meaning | None:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        if not self._is_flat():
            return next(self.meanings(name), None)
        self.environment.reads.add(name)
        return self.environment.table.get(name)

    def _is_flat(self) -> bool:
        """Whether a name that no scope has can only be a plain global. Most code has no namespaces."""
        is_using = self._has_local_using or _USING.name in self.environment.table
        return not (self.namespace or is_using or self.has_loose_names)

    def lookup_type(self, name: str) -> Meaning | None:
        """Passes over variables and functions, as in `Light Light;`."""
        found = self.lookup(name)
        if found is not None and not isinstance(found, _TYPES):
            found = next((each for each in self.meanings(name) if isinstance(each, _TYPES)), None)
        return found or (None if name in builtins.type_names() else self.hidden(name))

    def hidden(self, name: str) -> Meaning | None:
        """What has made room for another thing of its name."""
        return self.lookup(_HIDDEN.of(name).name)

    def lookup_innermost(self, name: str) -> Meaning | None:
        return self.scopes[-1].get(name) if self.scopes else self.environment.get(self.namespace + name)

    def bind(self, name: str, meaning: Meaning) -> None:
        super().bind(name if self.scopes else self.namespace + name, meaning)
        is_shared = self.has_loose_names and self.namespace and not self.scopes
        if is_shared and self.namespace not in self.state(_HOMES.of(name)):
            self.append_state(_HOMES.of(name), self.namespace)

    def unbind(self, name: str) -> None:
        if self.scopes:
            del self.scopes[-1][name]
        else:
            self.environment.set(self.namespace + name, None)

    def declare(self, name: Node, meaning: Meaning) -> None:
        self.check_new_name(name)
        self.check_global_name(name)
        self.make_room(name.text, meaning)
        super().declare(name, meaning)

    def make_room(self, name: str, meaning: Meaning) -> None:
        """A variable or function may take the name of a struct or enum of its own scope.

        Where names are loose, anything may take that of a namespace, and a function that of a variable.
        """
        if (earlier := self.lookup_innermost(name)) is None:
            return
        if self.has_loose_names and isinstance(earlier, Namespace):
            self.bind(f"{name}::", earlier)
            self.unbind(name)
        elif self.has_loose_names and isinstance(earlier, Variable) and isinstance(meaning, tuple):
            self.bind(_HIDDEN.of(name).name, earlier)
            self.unbind(name)
        is_tag = isinstance(earlier, Struct) or (type(earlier) is Alias and isinstance(earlier.type, Enumeration))
        if earlier and is_tag and not isinstance(meaning, Struct | Alias | Template):
            self.bind(_HIDDEN.of(name).name, earlier)
            self.unbind(name)

    def use_namespace(self, prefix: str) -> None:
        if not self.scopes:
            self.append_state(_USING, (self.namespace, prefix))
        elif isinstance(used := self.scopes[-1].setdefault(_USING.name, UsedNamespaces()), UsedNamespaces):
            used.prefixes.append(prefix)
            self._has_local_using = True
            if self.log:
                self.log.turn_off()

    def check_new_name(self, name: Node) -> None:
        compiler = self.version.compiler
        if name.text in keywords.RESERVED and not (compiler and name.text in compiler.free_words):
            self.report(codes.RESERVED_NAME, name, f"'{name.text}' is a keyword, and cannot be a name")

    def check_global_name(self, name: Node) -> None:
        """Anywhere else, a built-in template can be hidden."""
        is_global = not self.scopes and not self.namespace and not self.instance_depth
        if is_global and name.text in builtins.template_names() and not builtins.is_for_vulkan(name.text):
            self.report(codes.REDECLARED_NAME, name, f"'{name.text}' is a built-in type, and cannot be a global's name")

    def visible_names(self, like: str | None = None) -> Iterable[str]:
        names = super().visible_names(None if self.namespace else like)
        plain = [name for name in names if "::" not in name]
        if not self.namespace:  # then only the empty qualifier would fit, and no name has that
            return plain
        qualified = (name.rpartition("::") for name in names if "::" in name)
        inner = (last for outer, _, last in qualified if self.namespace.startswith(outer) and last and not is_key(last))
        return [*plain, *inner]

    def report_undeclared(self, name: Node, code: Code, message: str) -> None:
        if self.may_be_skipped(name.text) or (
            self.owner and not all(each.is_complete for each in self.owner.ancestors)
        ):
            return
        if name.text in keywords.UNUSED:
            self.report(codes.RESERVED_NAME, name, f"'{name.text}' is reserved, and means nothing in HLSL")
        elif reason := builtins.why_unavailable(name.text, self.version):
            self.report(codes.UNAVAILABLE_FEATURE, name, reason)
        else:
            self.report_unknown(
                code, name, message, chain(self.visible_names(name.text), builtins.visible_names(self.version))
            )

    @contextmanager
    def scope(self, *scopes: Scope) -> Iterator[None]:
        count = len(self.scopes)
        self.scopes += scopes or [{}]
        yield
        del self.scopes[count:]

    @contextmanager
    def changed(self, **state: object) -> Iterator[None]:
        """Gives these attributes other values for a while."""
        saved = {name: getattr(self, name) for name in state}
        for name, value in state.items():
            setattr(self, name, value)
        try:
            yield
        finally:
            for name, value in saved.items():
                setattr(self, name, value)

    def once_complete(self, work: Callable[[], None]) -> None:
        """Does the work as if from here, but not before the struct that is being declared has all its members."""
        if self.postponed is None:
            work()
            return
        scopes, owner, is_generic = list(self.scopes), self.owner, self.is_generic

        def resume() -> None:
            with self.changed(scopes=scopes, owner=owner, is_generic=is_generic):
                work()

        self.postponed.append(resume)

    # Templates

    def surroundings(self) -> Surroundings:
        return Surroundings(self.item, self.namespace, tuple(self.scopes), self.owner, self.is_generic, self.generic)

    @contextmanager
    def elsewhere(self, place: Surroundings, use: Extent, what: str) -> Iterator[list[Problem]]:
        """Checks a template's text as part of this item. Gives the problems found there, which the caller may clear.

        The typed nodes are moved to the point of use, and the references are dropped, as they belong to another text.
        """
        outer, inner = self.result, CheckedItem[Summary](place.item)
        note = Note(f"in '{what}', which is used here", self.span(use))
        with self.changed(
            _has_local_using=True,  # its scopes may hold one
            item=place.item,
            anchor=place.item.anchor,
            namespace=place.namespace,
            scopes=list(place.scopes),
            owner=place.owner,
            generic=place.generic,
            is_generic=place.is_generic,
            function=None,
            body=Body(),
            problems=[],
            result=inner,
            postponed=None,
            instance_depth=self.instance_depth + 1,
        ):
            yield self.problems
            problems = list(filter(self._is_trustworthy, self.problems))
        self.problems += [replace(problem, notes=(*problem.notes[:_NOTES_KEPT], note)) for problem in problems]
        for node in chain.from_iterable(map(tree.walk, inner.nodes)):
            node.start = node.end = use.start
        outer.nodes += inner.nodes
        outer.calls += inner.calls
