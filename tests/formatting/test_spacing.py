import pytest

from tests.support.formatting import check_format


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("wgsl", "fn f(a:array<vec2<f32>,2>)->bool{}", "fn f(a: array<vec2<f32>, 2>) -> bool {}"),
        ("wgsl", "const a : array< vec2<f32> ,1 >=b;", "const a: array<vec2<f32>, 1> = b;"),
        ("wgsl", "alias A=array<vec2<f32> >;", "alias A = array<vec2<f32>>;"),
        ("wgsl", "@group(0)@binding( 1 )var<storage,read>a:A;", "@group(0) @binding(1) var<storage, read> a: A;"),
        ("wgsl", "fn f(){let p=& a;* p=*p*2;if(a)&&b{}}", "fn f() { let p = &a; *p = *p * 2; if (a) && b {} }"),
        ("glsl", "layout(location=0)out vec4 c [ 2 ] ;", "layout(location = 0) out vec4 c[2];"),
        ("glsl", "layout (std140) uniform U{float a;}u;", "layout (std140) uniform U { float a; } u;"),
        ("hlsl", "Texture2D <float4> t:register(t0,space1);", "Texture2D<float4> t : register(t0, space1);"),
        ("hlsl", "Buffer<vector<float,2> >b;", "Buffer<vector<float, 2> > b;"),
        ("hlsl", "[[vk::binding(0,1)]]Unknown<A,3>b;", "[[vk::binding(0, 1)]] Unknown<A, 3> b;"),
        ("hlsl", "template<class T,int N=2>T f(T a){}", "template<class T, int N = 2> T f(T a) {}"),
        ("hlsl", "struct S{S operator+(S b){}};", "struct S { S operator+(S b) {} };"),
    ],
)
def test_declarations(language, before, after):
    check_format(before + "\n", after + "\n", language)


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        *((each, "x=a.x<-b.y;", "x = a.x < -b.y;") for each in ("glsl", "hlsl", "wgsl")),
        *((each, "x=a- - -b;", "x = a - - -b;") for each in ("glsl", "hlsl", "wgsl")),
        ("glsl", "x=a++ + ++b-(c)-! d;", "x = a++ + ++b - (c) - !d;"),
        ("glsl", "x=f (a<b,c>d)?-1:+1;", "x = f(a < b, c > d) ? -1 : +1;"),
        ("glsl", "for(int i=0;i<2;i ++)x=a<b&&c>d;", "for (int i = 0; i < 2; i++) x = a < b && c > d;"),
        ("glsl", "for(;;)return(a);", "for (;;) return (a);"),
        ("glsl", "if(a)-b;else++c;", "if (a) -b; else ++c;"),
        (
            "glsl",
            "switch(a){case-1 :x=b?c:d;default :break;}",
            "switch (a) { case -1: x = b ? c : d; default: break; }",
        ),
        ("glsl", "x=f(a,/*b=*/1);//c", "x = f(a,/*b=*/1); //c"),
        ("hlsl", "x=(float)-a*(S)0+1 .x+1.xx;", "x = (float)-a * (S)0 + 1 .x + 1.xx;"),
        ("hlsl", "x=b.Load<Light>(0)>>2;", "x = b.Load<Light>(0) >> 2;"),
        ("hlsl", "[unroll]for(;;){int a[2]={1,2};}", "[unroll] for (;;) { int a[2] = {1, 2}; }"),
    ],
)
def test_statements(language, before, after):
    heading = "fn f()" if language == "wgsl" else "void f()"
    check_format(f"{heading} {{\n{before}\n}}\n", f"{heading} {{\n    {after}\n}}\n", language)


def test_blank_lines_and_the_ends_of_lines():
    check_format("\n\n\nint a;  \n \n\t\n\nint b;\n\n\n", "int a;\n\nint b;\n")
    check_format("void f() {\n}\n\n\nvoid g() {\n}\n\n\n", "void f() {\n}\n\nvoid g() {\n}\n")
    check_format("int a;", "int a;\n")
    check_format("int a;", ends_with_newline=False)
