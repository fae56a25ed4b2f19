"""A small Unity project, with a package and an editor of our own making."""

from tests.support.snippets import tidy

CORE = "Library/PackageCache/com.example.pipeline@1.2.0/Core.hlsl"
PROJECT = {
    "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2021.3.5f1\n",
    CORE: """
        #pragma once
        #define CBUFFER_START(name) cbuffer name {
        #define CBUFFER_END };
        #define TRANSFORM_TEX(uv, name) (uv * name##_ST.xy + name##_ST.zw)
        float4 ToClip(float3 position) { return float4(position, 1); }
    """,
}
BUILT_IN = {
    "HLSLSupport.cginc": "#pragma once\n#define fixed half\n#define fixed3 half3\n#define fixed4 half4\n",
    "UnityShaderVariables.cginc": "#pragma once\nfloat4 _Time;\n",
    "UnityShaderUtilities.cginc": "#pragma once\nfloat4 UnityObjectToClipPos(float3 at) { return at.xyzz; }\n",
    "UnityCG.cginc": "#pragma once\nfloat4 ObjectToClip(float4 position) { return position; }\n",
    "Lighting.cginc": "struct SurfaceOutput { fixed3 Albedo; };\nfixed4 LightingLambert(SurfaceOutput s);\n",
    "AutoLight.cginc": "\n",
}
STAGES = """#pragma vertex vert
#pragma fragment frag
float4 vert(float4 position : POSITION) : SV_Position { return position; }
"""
LIT = tidy("""
    Shader "Example/Lit"
    {
        Properties
        {
            [MainTexture] _BaseMap ("Albedo", 2D) = "white" {}
            _Tint ("Tint", Color) = (1, 1, 1, 1)
            [Toggle] _Glow ("Glow", Float) = 0
            [Enum(Off, 0, Back, 2)] _Cull ("Cull", Float) = 2
        }
        SubShader
        {
            Tags { "Queue" = "Geometry+1" }
            Cull [_Cull]
            HLSLINCLUDE
            #include "Packages/com.example.pipeline/Core.hlsl"
            CBUFFER_START(UnityPerMaterial)
            float4 _BaseMap_ST;
            half4 _Tint;
            CBUFFER_END
            float4 vert(float3 position : POSITION) : SV_Position { return ToClip(position); }
            ENDHLSL
            Pass
            {
                Name "Forward"
                Blend SrcAlpha OneMinusSrcAlpha
                HLSLPROGRAM
                #pragma vertex vert
                #pragma fragment frag
                #pragma shader_feature _GLOW_ON
                Texture2D _BaseMap;
                SamplerState sampler_BaseMap;
                half4 frag(float2 uv : TEXCOORD0) : SV_Target
                {
                    #ifdef _GLOW_ON
                    return _Tint * 2;
                    #endif
                    return _BaseMap.Sample(sampler_BaseMap, TRANSFORM_TEX(uv, _BaseMap)) * _Tint;
                }
                ENDHLSL
            }
            Pass
            {
                Tags { "LightMode" = "DepthOnly" }
                HLSLPROGRAM
                #pragma vertex vert
                #pragma fragment frag
                half4 frag() : SV_Target { return _Tint.a; }
                ENDHLSL
            }
        }
        Fallback Off
    }
""")


def shader(code, kind="HLSL", properties="", state=""):
    """With one pass, whose code starts on line 4."""
    return (
        f'Shader "A" {{ Properties {{ {properties} }}\nSubShader {{ Pass {{ {state}\n'
        f"{kind}PROGRAM\n{code}\nEND{kind}\n}} }} }}\n"
    )


def fragment(body="return 1;", before="", **more):
    return shader(f"{before}\n{STAGES}float4 frag() : SV_Target {{ {body} }}", **more)
