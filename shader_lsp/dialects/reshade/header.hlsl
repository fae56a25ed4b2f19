// What ReShade.fxh declares, for projects that have no copy of it. The bodies are placeholders.
#pragma once

#ifndef RESHADE_DEPTH_INPUT_IS_UPSIDE_DOWN
#define RESHADE_DEPTH_INPUT_IS_UPSIDE_DOWN 0
#endif
#ifndef RESHADE_DEPTH_INPUT_IS_REVERSED
#define RESHADE_DEPTH_INPUT_IS_REVERSED 1
#endif
#ifndef RESHADE_DEPTH_INPUT_IS_MIRRORED
#define RESHADE_DEPTH_INPUT_IS_MIRRORED 0
#endif
#ifndef RESHADE_DEPTH_INPUT_IS_LOGARITHMIC
#define RESHADE_DEPTH_INPUT_IS_LOGARITHMIC 0
#endif
#ifndef RESHADE_DEPTH_MULTIPLIER
#define RESHADE_DEPTH_MULTIPLIER 1
#endif
#ifndef RESHADE_DEPTH_LINEARIZATION_FAR_PLANE
#define RESHADE_DEPTH_LINEARIZATION_FAR_PLANE 1000.0
#endif
#ifndef RESHADE_DEPTH_INPUT_X_SCALE
#define RESHADE_DEPTH_INPUT_X_SCALE 1
#endif
#ifndef RESHADE_DEPTH_INPUT_Y_SCALE
#define RESHADE_DEPTH_INPUT_Y_SCALE 1
#endif
#ifndef RESHADE_DEPTH_INPUT_X_OFFSET
#define RESHADE_DEPTH_INPUT_X_OFFSET 0
#endif
#ifndef RESHADE_DEPTH_INPUT_Y_OFFSET
#define RESHADE_DEPTH_INPUT_Y_OFFSET 0
#endif
#ifndef RESHADE_DEPTH_INPUT_X_PIXEL_OFFSET
#define RESHADE_DEPTH_INPUT_X_PIXEL_OFFSET 0
#endif
#ifndef RESHADE_DEPTH_INPUT_Y_PIXEL_OFFSET
#define RESHADE_DEPTH_INPUT_Y_PIXEL_OFFSET 0
#endif

#define BUFFER_SCREEN_SIZE float2(BUFFER_WIDTH, BUFFER_HEIGHT)
#define BUFFER_PIXEL_SIZE (1.0 / BUFFER_SCREEN_SIZE)
#define BUFFER_ASPECT_RATIO (float(BUFFER_WIDTH) / BUFFER_HEIGHT)

namespace ReShade {
// The size of the screen, in pixels.
static const float2 ScreenSize = BUFFER_SCREEN_SIZE;
// The size of a pixel, in texture coordinates.
static const float2 PixelSize = BUFFER_PIXEL_SIZE;
// The screen's width over its height.
static const float AspectRatio = BUFFER_ASPECT_RATIO;

texture2D BackBufferTex : COLOR;
// The game's picture, with the effects so far.
sampler2D BackBuffer { Texture = BackBufferTex; };
texture2D DepthBufferTex : DEPTH;
// The game's depth, as it stores it.
sampler2D DepthBuffer { Texture = DepthBufferTex; };

// The distance from the camera, from 0 to 1.
float GetLinearizedDepth(float2 texcoord) { return tex2Dlod(DepthBuffer, texcoord.xyxy).x; }
}

// Covers the screen with one triangle.
void PostProcessVS(uint id : SV_VertexID, out float4 position : SV_Position, out float2 texcoord : TEXCOORD) {
    position = id;
    texcoord = id;
}
