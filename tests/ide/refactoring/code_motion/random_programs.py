"""Random compute shaders, full of what makes moving code unsafe. All that they compute ends up in `results`.

They have side effects inside expressions, short circuits, loops that jump, names that shadow one another, implicit
conversions, macros without parentheses, and pointers. Their floats are small multiples of a half, so none is rounded.
"""

from tests.backend.spirv.programs import GLSL, HLSL, WGSL

_NAMES = "abcdeg"  # `g` is a global too
_C_PRELUDE = """
#define K 1 + 2
#define TWICE(x) x + x
struct Pair { int n; float f; };
STATIC int g = 3;
STATIC int logged = 0;
int note(int x) { results[64 + (logged++ & 511)] = x; return x & 7; }
int bump() { g += 2; return note(g); }
int peek() { return g * 3; }
int twist(inout int x, int by) { x = x * 3 + by; return x & 3; }
void put(out int x, int y) { x = y; }
int pick(int x) { return x + 1; }
int pick(float x) { return int(x * 2.0); }
"""
_WGSL_PRELUDE = """
const K = 1 + 2;
struct Pair { n: i32, f: f32 }
var<private> g = 3;
var<private> logged = 0;
fn note(x: i32) -> i32 { results[64 + (logged & 511)] = x; logged++; return x & 7; }
fn bump() -> i32 { g += 2; return note(g); }
fn peek() -> i32 { return g * 3; }
fn twist(x: ptr<function, i32>, by: i32) -> i32 { *x = *x * 3 + by; return *x & 3; }
fn put(x: ptr<function, i32>, y: i32) { *x = y; }
"""


class Program:
    def __init__(self, dialect, random):
        self.dialect, self.random, self.is_wgsl = dialect, random, dialect is WGSL
        self.scopes = [{"p": ("int", not self.is_wgsl)}]  # by name: the kind, and whether it can be written

    def text(self):
        body = "\n".join(f"    {line}" for line in (*self.statements(9, 0), f"return {self.int(2)};"))
        if self.is_wgsl:
            code = f"{_WGSL_PRELUDE}\nfn work(p: i32) -> i32 {{\n{body}\n}}"
        else:
            code = (
                f"{_C_PRELUDE.replace('STATIC ', 'static ' * (self.dialect is HLSL))}\nint work(int p) {{\n{body}\n}}"
            )
        calls = [f"results[{16 + at}] = work(results[{at + 32}] + {at * 5});" for at in range(4)]
        head, frame = self.dialect.program("@@", [*calls, "results[20] = g;"]).split("@@\n")
        binding, rest = frame.split("\n", 1)
        return f"{head}{binding}\n{code}\n{rest}"

    def one(self, *makers):
        return self.random.choice([each for each in makers if each])()

    def names(self, kind, writable=False):
        visible = {name: facts for scope in self.scopes for name, facts in scope.items()}
        return [name for name, (own, can_write) in visible.items() if own == kind and can_write >= writable]

    def name(self, kind, template="{}", writable=False):
        """A maker, or None if there is no such variable."""
        names = self.names(kind, writable)
        return names and (lambda: template.format(self.random.choice(names)))

    def has_global(self):
        return not any("g" in scope for scope in self.scopes)

    def place(self):
        return self.one(
            *[self.name("int", writable=True)] * 3,
            self.has_global() and (lambda: "g"),
            self.name("pair", "{}.n", writable=True),
            self.name("vector", "{}.y", writable=True),
            self.name("pointer", "(*{})"),
            lambda: f"results[({self.int(1)}) & 3]",
        )

    def address(self):
        return self.name("int", "&{}" if self.is_wgsl else "{}", writable=True)

    def int(self, depth):
        leaves = (
            *[self.name("int")] * 5,
            self.name("pair", "{}.n"),
            self.name("vector", "{}.x"),
            self.name("pointer", "(*{})"),
            self.has_global() and (lambda: "g"),
            lambda: str(self.random.randint(1, 9)),
            lambda: "K",
            lambda: f"results[{self.random.randrange(4)}]",
        )
        if depth <= 0:
            return self.one(*leaves)
        a, b, address, is_c = lambda: self.int(depth - 1), lambda: self.int(depth - 2), self.address(), not self.is_wgsl
        return self.one(
            *[lambda: f"{a()} {self.random.choice('+-*')} {b()}"] * 5,
            *[lambda: self.one(*leaves)] * 2,
            lambda: f"({a()} + {b()})",
            lambda: f"(({a()}) & 15) / ((({b()}) & 3) + 1)",
            lambda: f"-({a()})",
            lambda: f"{'int' if is_c else 'i32'}({self.float(depth - 1)})",
            lambda: self.random.choice(("bump()", "peek()", f"note({b()})")),
            address and (lambda: f"twist({address()}, {b()})"),
            lambda: f"({self.bool(depth - 1)} ? {a()} : {b()})" if is_c else f"select({a()}, {b()}, {self.bool(0)})",
            is_c and self.name("int", self.random.choice(("({}++)", "(--{})", "({} += 2)")), writable=True),
            is_c
            and (
                lambda: self.one(lambda: f"TWICE({b()})", lambda: f"pick({self.float(0)})", lambda: f"({a()}, {b()})")
            ),
        )

    def float(self, depth):
        small = lambda: f"({self.int(depth - 1)}) & 7"  # noqa: E731
        return self.one(
            *[self.name("float")] * 3,
            self.name("pair", "{}.f"),
            lambda: self.random.choice(("0.5", "1.5", "2.0")),
            lambda: f"{'f32' if self.is_wgsl else 'float'}({small()})",
            depth > 0 and (lambda: f"{self.float(depth - 1)} {self.random.choice('+-')} {self.float(depth - 1)}"),
            *[self.names("float") and (lambda: f"floor({self.name('float')()} / 2 * 3)")] * 2,
        )

    def bool(self, depth):
        return self.one(
            lambda: f"({self.int(depth)}) > ({self.int(0)})",
            lambda: f"(({self.int(depth)}) & 1) == 0",
            depth > 0 and (lambda: f"(({self.bool(depth - 1)}) {self.random.choice(('&&', '||'))} ({self.bool(1)}))"),
        )

    def declaration(self):
        free = [each for each in _NAMES if each not in self.scopes[-1]]
        if not free:
            return [f"note({self.int(1)});"]
        name, kind = self.random.choice(free), self.random.choice(["int"] * 5 + ["float", "float", "pair", "vector"])
        if self.dialect is HLSL:  # there, a name is in scope in its own initializer
            self.scopes[-1][name] = ("none", False)
        if self.is_wgsl and (address := self.address()) and self.random.random() < 0.15:
            line, self.scopes[-1][name] = f"let {name} = {address()};", ("pointer", False)
            return [line]
        vector = {GLSL.file: "ivec2", HLSL.file: "int2", WGSL.file: "vec2i"}[self.dialect.file]
        whole = lambda: self.one(lambda: str(self.random.randint(1, 9)), lambda: f"({self.int(1)}) & 7")  # noqa: E731
        type_, value = {
            "int": ("int", lambda: self.int(2)),
            "float": ("float", lambda: self.float(2) if self.is_wgsl or self.random.random() < 0.5 else whole()),
            "vector": (vector, lambda: f"{vector}({self.int(1)}, {self.int(1)})"),
            "pair": (
                "Pair",
                lambda: ("{{{}, {}}}" if self.dialect is HLSL else "Pair({}, {})").format(self.int(1), self.float(1)),
            ),
        }[kind]
        can_write = not self.is_wgsl or self.random.random() < 0.6
        line = f"{('var' if can_write else 'let') if self.is_wgsl else type_} {name} = {value()};"
        self.scopes[-1][name] = (kind, can_write)
        return [line]

    def block(self, head, depth, scope=None, in_loop=False):
        self.scopes.append(scope or {})
        lines = self.statements(self.random.randint(1, 3), depth + 1, in_loop)
        self.scopes.pop()
        if len(lines) == 1 and head and not self.is_wgsl and lines[0].startswith(("note", "results", "put")):
            return [head, f"    {lines[0]}"]
        return [f"{head} {{".lstrip(), *(f"    {line}" for line in lines), "}"]

    def loop(self, depth):
        counter = f"i{depth}"
        start = f"{'var' if self.is_wgsl else 'int'} {counter} = 0"
        head = f"for ({start}; {counter} < (({self.int(0)}) & 1) + 2; {counter}++)"
        return self.block(head, depth, {counter: ("int", False)}, in_loop=True)

    def branch(self, depth, in_loop):
        lines = self.block(f"if ({self.bool(1)})", depth, in_loop=in_loop)
        for head in self.random.choice(([], ["else"], [f"else if ({self.bool(1)})", "else"])):
            lines += self.block(head, depth, in_loop=in_loop)
        return lines

    def switch(self, depth, in_loop):
        lines = [f"switch (({self.int(1)}) & 3) {{"]
        for label in ("case 0:", "case 1:", "default:"):
            if self.is_wgsl:
                lines += self.block(label, depth, in_loop=in_loop)
            else:
                lines += [label, f"    {self.place()} += {self.int(2)};", *["    break;"] * self.random.randint(0, 1)]
        return [*lines, "}"]

    def statements(self, count, depth, in_loop=False):
        lines = []
        for _ in range(count):
            address, nests = self.address(), depth < 2
            jump = self.random.choice(("break", "continue")) if in_loop else f"return {self.int(1)}"
            lines += self.one(
                *[self.declaration] * 6,
                *[lambda: [f"{self.place()} {self.random.choice(('=', '=', '+='))} {self.int(2)};"]] * 4,
                *[lambda: [f"note({self.int(2)});"]] * 2,
                address and (lambda: [f"put({address()}, {self.int(1)});"]),  # noqa: B023
                lambda: [f"if ({self.bool(0)}) {{ {jump}; }}"],  # noqa: B023
                nests and (lambda: self.loop(depth)),
                *[nests and (lambda: self.branch(depth, in_loop))] * 2,
                nests and (lambda: self.one(lambda: self.switch(depth, in_loop), lambda: self.block("", depth))),
            )
        shown = {
            "int": "{}",
            "float": f"{'i32' if self.is_wgsl else 'int'}({{}} * 2)",
            "pair": "{}.n",
            "vector": "{}.y",
        }
        seen = (shown[kind].format(name) for name, (kind, _) in self.scopes[-1].items() if kind in shown)
        return [*lines, *(f"note({each});" for each in seen if self.random.random() < 0.8)]
