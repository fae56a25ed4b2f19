// Fog that thins with height, lit by a few lamps. Hover over `density`: D3D and Vulkan put it in different places.

static const uint STEPS = 16;

struct Lamp {
    float3 position;
    float range;
    float3 color;

    float3 lightAt(float3 place) {
        float nearness = saturate(1 - distance(place, position) / range);
        return color * nearness * nearness;
    }
};

cbuffer Fog : register(b0) {
    float4x4 clipToWorld;
    float3 eye;
    uint lampCount;
    float heights[2];
    float density;
};

StructuredBuffer<Lamp> lamps : register(t0);
Texture2D<float> depths : register(t1);

template<typename T>
T progress(T low, T high, T value) {
    return saturate((value - low) / (high - low));
}

float3 surfaceAt(float2 pixel, float2 uv) {
    float4 projected = float4(uv * float2(2, -2) + float2(-1, 1), depths[uint2(pixel)], 1);
    float4 world = mul(clipToWorld, projected);
    return world.xyz / world.w;
}

float4 main(float4 pixel : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    float3 stride = (surfaceAt(pixel.xy, uv) - eye) / STEPS;
    float3 light = 0;
    float clearness = 1;
    [loop]
    for (uint i = 0; i < STEPS; i++) {
        float3 place = eye + stride * (i + 0.5);
        float thickness = density * (1 - progress(heights[0], heights[1], place.y));
        float scattered = 1 - exp(-thickness * length(stride));
        for (uint lamp = 0; lamp < lampCount; lamp++) {
            light += lamps[lamp].lightAt(place) * scattered * clearness;
        }
        clearness *= 1 - scattered;
    }
    return float4(light, clearness);
}
