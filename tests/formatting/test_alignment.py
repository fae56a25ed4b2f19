from tests.support.formatting import check_format


def test_matrices_and_kernels_stay():
    check_format("""
        const mat3 a = mat3( 1.0, 0.0,  0.0,
                            -1.0, 0.5, 10.0,
                             0.0, 0.0,  1.0);
        const int b[] = int[](
             1,  2,  1,
            -1, 12, -1
        );
        const int c[] = int[](
            1,-1, 0,
            1, 0,-1);
        const vec2 d[] = {
            vec2( 0.0,  0.0),
            vec2( 1.0,  1.0),
        };
    """)


def test_a_matrix_moves_with_its_bracket():
    check_format(
        "mat2 m=mat2( 1, 0,\n            -1, 0);\n",
        "mat2 m = mat2( 1, 0,\n              -1, 0);\n",
    )


def test_columns_stay():
    check_format("""
        struct S {
            float  a;     // one
            mat4x4 wide;  // two, which
                          // goes on
        };
        const int   low    = 1;
        const float higher = 2.0;
    """)
    check_format("struct S {\n\tfloat4 a\t\t: A;\n\tfloat2 longer\t: B;\n};\n", language="hlsl")


def test_columns_are_laid_out_again_around_what_changes():
    check_format(
        "void f() {\na[i+1] = 1;   // x\nb      = f(2,3,4); // y\nc      = 3;        // z\n}\n",
        "void f() {\n    a[i + 1] = 1;   // x\n    b        = f(2, 3, 4); // y\n    c        = 3;          // z\n}\n",
    )


def test_padding_that_lines_nothing_up_goes():
    check_format(
        "vec3 s = normalize(l - p);\nfloat sDotN = max( d,   0.0 );\nint    x  =  1;\n",
        "vec3 s = normalize(l - p);\nfloat sDotN = max(d, 0.0);\nint x = 1;\n",
    )


def test_subscripts_and_arguments_that_are_padded_to_one_width_stay():
    check_format("""
        void f() {
            a[i   ] = v.x;
            a[i+ 1] = v.y;
            a[i+16] = v.z;

            store(i  , x);
            store(i+1, y);
        }
    """)
    check_format("int a = f( b );\nint c = f(def);\n", "int a = f(b);\nint c = f(def);\n")


def test_a_comment_that_just_misses_the_one_above_joins_it():
    check_format(
        "float speed;  // metres\n             // a second\n", "float speed;  // metres\n              // a second\n"
    )


def test_columns_get_spaces_where_indentation_does():
    before = "struct S {\n\tfloat4 a\t\t: A;\n\tfloat2 longer\t: B;\n};\n"
    after = "struct S {\n    float4 a        : A;\n    float2 longer   : B;\n};\n"
    check_format(before, after, "hlsl", uses_tabs=False)


def test_a_matrix_on_one_line_keeps_its_rows_apart():
    check_format("mat2 a = mat2(c,-s, s,c);\nmat3 b = mat3(1, 0, 0,  0, 1, 0,  0, 0, v.z);\n")
    check_format("vec4 a = f(a,b, c);\nvec4 b = f(a, b,c,d);\n", "vec4 a = f(a, b, c);\nvec4 b = f(a, b, c, d);\n")


def test_the_code_around_a_kernel_is_still_spaced():
    check_format(
        "vec4 a=f(t,uv,ivec2(-1,-1));\nvec4 b=f(t,uv,ivec2( 1,-1));\n",
        "vec4 a = f(t, uv, ivec2(-1,-1));\nvec4 b = f(t, uv, ivec2( 1,-1));\n",
    )


def test_one_long_row_does_not_move_a_column_of_comments():
    check_format("int a; // a\nint bc;// b\nint d; // d\n", "int a; // a\nint bc; // b\nint d; // d\n")
