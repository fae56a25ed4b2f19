"""What each local variable holds at the statement in hand.

No state is ever copied. A log of the changes lets a branch or loop cost as much as it touches, however many variables
are in scope.
"""

from dataclasses import dataclass, field

from shader_lsp.semantics.flow.uniformity_graph import Graph, Node
from shader_lsp.semantics.model.symbols import Variable


@dataclass(slots=True)
class Junction:
    """A place where ways through the code meet."""

    seen: int  # the length of the log when the latest way arrived
    is_reached: bool = False
    arrived: dict[Variable, list[Node]] = field(default_factory=dict)  # of the variables that any way has changed


class StoredValues:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._now: dict[Variable, Node] = {}
        self._log: list[tuple[Variable, Node | None]] = []  # each change, with the value before it
        # For each open loop: what the variables that it has touched hold as a round starts. None for its own.
        self._loops: list[dict[Variable, Node | None]] = []

    def __contains__(self, variable: object) -> bool:
        return variable in self._now

    def __getitem__(self, variable: Variable) -> Node:
        depth = len(self._loops)
        while depth and variable not in self._loops[depth - 1]:
            depth -= 1
        for entering in self._loops[depth:]:
            entering[variable] = self._now[variable] = self._graph.add([self._now[variable]])
        return self._now[variable]

    def __setitem__(self, variable: Variable, node: Node) -> None:
        before = self[variable] if variable in self._now else None
        if before is None and self._loops:
            self._loops[-1][variable] = None
        if before is not node:
            self._log.append((variable, before))
            self._now[variable] = node

    def junction(self) -> Junction:
        """For ways that part from here on."""
        return Junction(len(self._log))

    def saved(self) -> Junction:
        """This state, to resume later."""
        return Junction(len(self._log), is_reached=True)

    def arrive(self, junction: Junction) -> None:
        for variable, before in self._changed(junction.seen).items():
            earlier = [before] if before and junction.is_reached else []
            junction.arrived.setdefault(variable, earlier).append(self._now[variable])
        junction.seen, junction.is_reached = len(self._log), True

    def resume(self, junction: Junction) -> None:
        """Each variable may now hold what it held on any way there."""
        if not junction.is_reached:
            return
        for variable, before in self._changed(junction.seen).items():
            if before and variable not in junction.arrived:
                self[variable] = before
        for variable, nodes in junction.arrived.items():
            distinct = list(dict.fromkeys(nodes))
            self[variable] = distinct[0] if len(distinct) == 1 else self._graph.add(distinct)
        junction.seen = len(self._log)

    def open_loop(self) -> int:
        """Gives what `close_loop` takes."""
        self._loops.append({})
        return len(self._log)

    def repeat_loop(self) -> None:
        for variable, entering in self._loops[-1].items():
            if entering:
                entering.inputs.append(self._now[variable])

    def close_loop(self, start: int) -> None:
        """To the code around it, the loop has changed each variable once."""
        changed = self._changed(start)
        del self._log[start:]
        for variable, entering in self._loops.pop().items():
            if entering and variable in changed:
                self._log.append((variable, entering.inputs[0]))
            elif entering:
                self._now[variable] = entering.inputs[0]

    def _changed(self, since: int) -> dict[Variable, Node | None]:
        """With the values that they had then."""
        return dict(reversed(self._log[since:]))
