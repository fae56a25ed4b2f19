import pytest

from shader_lsp.ide.views.layout import layout_view
from shader_lsp.ide.views.tree import tree_view
from shader_lsp.languages.hlsl.checking import calls
from shader_lsp.source import limits
from tests.support.hlsl import NAME, check
from tests.support.snippets import Shader

PAIR = "template<typename A, typename B> struct Pair {};"
LINKS = 3000


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("template<int N> struct S { static const int v = S<N + 1>::v; }; static int x = S<0>::v;", "256 deep"),
        ("template<int N> int f() { return f<N + 1>(); } int g() { return f<0>(); }", "256 deep"),
        ("template<int N = 1> struct S; template<int N = sizeof(S<>)> struct S { int x; }; S<> s;", "256 deep"),
        (
            "template<int N, int M> struct S { S<N - 1, M * 2> a; S<N - 1, M * 2 + 1> b; };"
            "template<int M> struct S<0, M> {}; static S<28, 1> s;",
            "4,096 instances",
        ),
        (PAIR + "template<typename T> struct S { S<Pair<T, T> > next; }; static S<int> s;", "10,000 characters"),
        (PAIR + "template<typename T> void f(T t) { Pair<T, T> p; f(p); } void g() { f(1); }", "10,000 characters"),
    ],
)
def test_runaway_templates_meet_a_limit_and_the_rest_is_checked(source, limit):
    first, second = Shader(f"{source}\nfloat after() {{ return gone; }}", NAME).diagnostics
    assert (first.code, second.code) == ("limit-exceeded", "undeclared-name")
    assert limit in first.message


def test_structs_nest_only_so_deep():
    steps = "".join(f"struct S{level + 1} {{ S{level} inner; }};" for level in range(300))
    (found,) = Shader("struct S0 { float x; };" + steps, NAME).diagnostics
    assert (found.code, "255 deep" in found.message) == ("limit-exceeded", True)


def test_arrays_have_only_so_many_dimensions():
    (found,) = Shader(f"float a{'[1]' * 5000};", NAME).diagnostics
    assert (found.code, "32 dimensions" in found.message) == ("limit-exceeded", True)


def test_many_calls_of_one_instance_meet_none():
    check(f"template<typename T> T same(T x) {{ return x; }} void f(float x) {{ {'x = same(x);' * 5000} }}")


@pytest.mark.parametrize(
    "body",
    [
        f"return {' + '.join(['x'] * LINKS)};",
        f"return {' && '.join(['x < 2'] * LINKS)};",
        f"return {'x == 1 ? 2 : ' * LINKS}0;",
        f"{'[branch] if (x == 1) { return abs(x); } else ' * LINKS}return 0;",
    ],
    ids=["sum", "and", "conditional", "else if"],
)
def test_long_chains(body):
    analysis = check(f"int f(int x) {{ {body} }}").analysis
    assert len(tree_view(analysis).lines) > LINKS


@pytest.mark.parametrize(
    ("first", "step", "use"),
    [
        ("struct S0 { float x; };", "struct S{new} {{ S{old} a, b; }};", "cbuffer C { S60 s; } static S60 zero;"),
        ("struct S0 {};", "struct S{new} {{ S{old} a, b; }};", "S60 main(S60 s) { return s; }"),
        ("interface S0 {};", "interface S{new} : S{old}, S{old} {{}};", "S0 f(S60 s) { return s; }"),
    ],
)
def test_types_that_double_at_each_step(first, step, use):
    steps = "".join(step.format(new=old + 1, old=old) for old in range(60))
    assert layout_view(check(first + steps + use).analysis).lines


def overloads(count, last):
    declared = "".join(f"struct S{n} {{ float a; }}; int f(S{n} s) {{ return {n}; }}\n" for n in range(count))
    return declared + last


def test_a_call_weighs_only_the_overloads_that_can_win(monkeypatch):
    weighed, real = [], calls._cost
    monkeypatch.setattr(calls, "_cost", lambda *given: weighed.append(given) or real(*given))
    check(overloads(100, "int g(S7 s) { return f(s); }"))
    assert len(weighed) == 1


def test_among_many_overloads_a_call_may_still_convert_or_tie():
    check(overloads(40, "int f(float x) { return 0; } int g(int i) { return f(i); }"))
    tie = "int f(S7 s, int more = 0) { return 0; } int g(S7 s) { return f(s); }"
    assert Shader(overloads(40, tie), NAME).codes == ["ambiguous-call"]


def test_a_name_has_only_so_many_overloads(monkeypatch):
    monkeypatch.setattr(limits, "OVERLOADS", 3)
    assert Shader(overloads(4, ""), NAME).codes == ["limit-exceeded"]
