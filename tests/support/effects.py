"""An effect for each compiler of effects. All are laid out as the formatter would."""

from tests.support.snippets import tidy

DIRECT3D_9 = tidy("""
    float4x4 Transform : WORLDVIEWPROJECTION;
    float4 Tint < string UIName = "Tint"; float UIMax = 2; > = { 1, 1, 1, 1 };
    texture Picture;
    sampler2D Reader = sampler_state {
        Texture = <Picture>;
        MinFilter = LINEAR;
    };

    float4 Place(float4 position : POSITION, inout float2 uv : TEXCOORD0) : POSITION {
        return mul(position, Transform);
    }

    float4 Paint(float2 uv : TEXCOORD0, uniform float gain) : COLOR {
        return tex2D(Reader, uv) * Tint * gain;
    }

    technique Draw < string Script = "Pass=First;"; > {
        pass First {
            ZEnable = true;
            VertexShader = compile vs_3_0 Place();
            PixelShader = compile ps_3_0 Paint(0.5);
        }
    }
""")
DIRECT3D_11 = tidy("""
    Texture2D Picture;
    SamplerState Smooth {
        Filter = MIN_MAG_MIP_LINEAR;
    };
    BlendState Additive {
        BlendEnable[0] = TRUE;
        DestBlend = ONE;
    };

    float4 Place(float4 position : POSITION) : SV_Position {
        return position;
    }

    float4 Paint(float4 position : SV_Position) : SV_Target {
        return Picture.Sample(Smooth, position.xy);
    }

    technique11 Draw {
        pass First {
            SetBlendState(Additive, float4(0, 0, 0, 0), 0xffffffff);
            SetVertexShader(CompileShader(vs_5_0, Place()));
            SetGeometryShader(NULL);
            SetPixelShader(CompileShader(ps_5_0, Paint()));
        }
    }
""")
RESHADE = tidy("""
    #include "ReShade.fxh"

    uniform float Gain <
        ui_type = "slider";
        ui_min = 0.0;
        ui_tooltip = "How much " "brighter";
    > = 1.0;

    namespace Glow {
    texture Half { Width = BUFFER_WIDTH / 2; Height = BUFFER_HEIGHT / 2; Format = RGBA16F; };
    sampler Reader { Texture = Half; AddressU = CLAMP; };
    storage Writer { Texture = Half; };

    void Fill(uint3 id : SV_DispatchThreadID) {
        tex2Dstore(Writer, id.xy, tex2Dfetch(ReShade::BackBuffer, id.xy * 2));
    }
    }

    float4 Paint(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target {
        float4 sum;
        sum += tex2D(Glow::Reader, uv + BUFFER_PIXEL_SIZE) * Gain;
        return sum;
    }

    technique Brighten < ui_label = "Brighten"; > {
        pass {
            ComputeShader = Glow::Fill<8, 8>;
            DispatchSizeX = BUFFER_WIDTH / 16;
            DispatchSizeY = BUFFER_HEIGHT / 16;
        }
        pass Last {
            VertexShader = PostProcessVS;
            PixelShader = Paint;
        }
    }
""")
EFFECTS = {"direct3d 9": DIRECT3D_9, "direct3d 11": DIRECT3D_11, "reshade": RESHADE}
