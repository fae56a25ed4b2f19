import pytest

from tests.support.wgsl import BOUND, check, check_body, check_line


def test_declarations_may_come_in_any_order():
    check("""
        fn f() -> A { return A(g(), 2); }
        fn g() -> i32 { let f = n; return f; }
        alias A = array<i32, n>;
        const n = S(2).n;
        struct S { n: i32 }
    """)


def test_cycles():
    shader = check("""
        const a = b;
        //    ^ cyclic-declaration: a -> b -> a
        const b = a;
        struct S { s: array<S, 2> }
        //     ^ cyclic-declaration: S -> S
        fn min(x: f32) -> f32 { return other(x); }
        // ^^^ recursion: min -> other -> min
        fn other(x: f32) -> f32 { return min(x); }
    """)
    assert [(note.message, note.location.line) for note in shader.diagnostics[0].related] == [
        ("'a' uses 'b' here", 0),
        ("'b' uses 'a' here", 2),
    ]


def test_built_in_names_can_be_shadowed():
    check("""
        alias vec2f = i32;
        fn sin() {}
        fn f(f32: f32, a: f32) {
            let b: vec2f = 1;
            sin();
            let c: f32 = 1;
            //     ^^^ unknown-type: 'f32' is a variable, not a type
            let max = max(1, 2);
            _ = max(1, 2);
            //  ^^^ not-callable
            let function = 1;
            var<function> d = 1;
            //  ^^^^^^^^ unknown-word: is a variable, not an address space
        }
    """)


def test_scopes():
    check("""
        const twice = 1;
        fn twice() {}
        // ^^^^^ redeclared-name
        fn f(a: i32) {
            let a = 1;
            //  ^ redeclared-name
            { let a = a; let inner = 1; }
            _ = inner;
            //  ^^^^^ undeclared-name
            for (var i = 0; i < 1; i++) { var i = 1; }
            _ = latter;
            //  ^^^^^^ undeclared-name: did you mean 'later'?
        }
        const later = 1;
    """)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("let a = 1;", "misplaced-statement", "use 'const'"),
        ("fn f() { override a = 1; }", "misplaced-statement", "in a function"),
        ("fn f() { struct S { a: i32 } var s: S; }", "misplaced-statement", "a struct cannot be declared"),
        ("fn f() { fn g() {} g(); }", "misplaced-statement", "a function cannot be declared"),
        ("const a: i32;", "missing-initializer", "needs a value"),
        ("var<private> a;", "missing-initializer", "needs a type or a value"),
        ("override a = 1; const b = a;", "not-constant", "depends on an override"),
        ("var<private> a = 1; override b = a;", "not-constant", "only at run time"),
        ("var<private> a = 1; var<private> b = a;", "not-constant", "only at run time"),
        ("fn g() -> i32 { return 1; } const a = g();", "not-constant", "only from a function"),
        ("override a: vec2f;", "invalid-type", "only a scalar"),
        ("@id(1) override a = 1; @id(1) override b = 1;", "invalid-attribute", "already has the id 1"),
        ("@id(65536) override a = 1;", "invalid-attribute", "from 0 to 65535"),
        ("var a: i32;", "invalid-address-space", "needs an address space"),
        ("var<function> a: i32;", "invalid-address-space", "only in a function"),
        ("fn f() { var<private> a: i32; }", "invalid-address-space", "only outside functions"),
        ("var<private, read_write> a: i32;", "invalid-address-space", "only 'storage'"),
        (f"{BOUND} var<storage, write> a: i32;", "invalid-address-space", "'read' or 'read_write'"),
        ("var<workgroup> a = 1;", "invalid-initializer", "only a 'private'"),
        ("@group(0) var s: sampler;", "invalid-binding", "needs '@binding'"),
        (f"{BOUND} var<private> a: i32;", "invalid-attribute", "not a resource"),
        ("@group(-1) @binding(0) var s: sampler;", "invalid-attribute", "at least 0"),
        ("@group(0.5) @binding(0) var s: sampler;", "invalid-attribute", "needs an integer"),
        ("@group(0) @bindng(0) var s: sampler;", "invalid-attribute", "did you mean 'binding'?"),
        ("@group(0) @binding(0, 1) var s: sampler;", "invalid-attribute", "takes 1 argument, not 2"),
        ("@id(1) @id(2) override a = 1;", "invalid-attribute", "given twice"),
        ("@id(1) const a = 1;", "invalid-attribute", "only on an 'override'"),
        ("@must_use fn f() {}", "invalid-attribute", "returns a value"),
        ("@fragment() fn f() {}", "invalid-attribute", "no parentheses"),
        ("@diagnostic(off, a.b) @diagnostic(off, a.b) fn f() {}", "invalid-attribute", "given twice"),
        ("fn f(a: atomic<i32>) {}", "invalid-type", "cannot take"),
        ("fn f(s: sampler) -> sampler { return s; }", "invalid-type", "cannot return"),
        ("fn f(" + "".join(f"a{n}: i32," for n in range(256)) + ") {}", "limit-exceeded", "255"),
    ],
)
def test_wrong_declarations(line, code, message):
    check_line(line, code, message)


@pytest.mark.parametrize(
    ("type_", "code", "message"),
    [
        ("real", "unknown-type", "there is no type"),
        ("sin", "unknown-type", "is a function"),
        ("vec3", "invalid-template", "as in 'vec3<f32>'"),
        ("vec3f<f32>", "invalid-template", "takes nothing"),
        ("ptr<function>", "invalid-template", "2 or 3 arguments"),
        ("mat2x2<i32>", "invalid-type", "'f32' or 'f16'"),
        ("atomic<f32>", "invalid-type", "not 'f32'"),
        ("texture_2d<bool>", "invalid-type", "not 'bool'"),
        ("texture_storage_2d<rgb8unorm, write>", "unknown-word", "not a texel format"),
        ("array<sampler, 2>", "invalid-type", "cannot hold 'sampler'"),
        ("array<array<f32>, 2>", "invalid-type", "need a fixed size"),
        ("array<array<f32, n>, 2>", "invalid-type", "sized by an override"),
        ("array<f32, 0>", "invalid-array-size", "positive"),
        ("array<f32, 1.5>", "invalid-array-size", "an integer"),
        ("array<f32, 2000000000>", "invalid-array-size", "8,000,000,000 bytes"),
        ("buffer<6>", "invalid-array-size", "multiple of 4"),
        ("ptr<function, sampler>", "invalid-type", "no address space"),
        ("ptr<function, ptr<function, i32>>", "invalid-type", "a pointer cannot be stored"),
        ("ptr<storage, vec2<bool>>", "invalid-type", "use 'u32'"),
        ("ptr<storage, atomic<i32>>", "invalid-type", "'storage, read_write'"),
        ("ptr<private, array<f32>>", "invalid-type", "sized at run time"),
        ("ptr<private, array<f32, n>>", "invalid-type", "only 'workgroup'"),
        ("ptr<private, array<f32, 65536>>", "invalid-type", "65,535"),
        ("ptr<private, buffer<8>>", "invalid-type", "a buffer needs"),
        ("ptr<immediate, array<f32, 2>>", "invalid-type", "no arrays"),
    ],
)
def test_wrong_types(type_, code, message):
    check_line(f"override n = 2; alias A = {type_};", code, message)


def test_only_storage_variables_are_sized_at_run_time():
    check(f"""
        {BOUND} var<storage> a: array<f32>;
        {BOUND} var<uniform> b: array<f32>;
        //^ invalid-type: sized at run time
        fn f(p: ptr<workgroup, array<f32>>) {{ let all = a; }}
        //^ invalid-type: 'let' cannot hold 'array<f32>'
    """)


def test_an_array_sized_by_an_override_is_its_own_type():
    check_body(
        """
        takes(&same);
        takes(&fixed);
        //    ^^^^^^ type-mismatch: needs 'ptr<workgroup, array<f32, n>>', not 'ptr<workgroup, array<f32, 2>>'
        _ = same[5];
        """,
        """
        override n = 2;
        var<workgroup> same: array<f32, n>;
        var<workgroup> fixed: array<f32, 2>;
        fn takes(p: ptr<workgroup, array<f32, n>>) {}
        """,
    )


def test_structs():
    check(f"""
        struct Empty {{}}
        //     ^^^^^ invalid-type: from 1 to
        struct Open {{ a: array<f32>, b: f32, b: f32 }}
        //               ^^^^^^^^^^ invalid-array-size: last member
        //                                   ^ redeclared-name
        struct Tail {{ a: array<f32> }}
        struct Outer {{ tail: Tail }}
        //                   ^^^^ invalid-type: ends with a runtime-sized array
        struct Flags {{ a: f32, on: bool }}
        //                     ^^ invalid-type: 'on' cannot be in 'uniform'
        {BOUND} var<uniform> flags: Flags;
    """)
