// What the postprocessing library gives an effect, beyond what three.js does.
#ifndef PERSPECTIVE_CAMERA
#define PERSPECTIVE_CAMERA 1
#endif
// The size of the picture, in pixels.
uniform vec2 resolution;
// The size of one pixel, in texture coordinates.
uniform vec2 texelSize;
// The distance to the camera's near plane.
uniform float cameraNear;
// The distance to the camera's far plane.
uniform float cameraFar;
// The picture's width over its height.
uniform float aspect;
// Seconds since the pass was made.
uniform float time;
// The place in the picture, from 0 to 1.
varying vec2 vUv;

#ifdef GL_FRAGMENT_SHADER
// The picture before this pass.
uniform sampler2D inputBuffer;
// The scene's depth, for an effect that asks for it.
uniform sampler2D depthBuffer;
#define packFloatToRGBA(depth) packDepthToRGBA(depth)
#define unpackRGBAToFloat(colour) unpackRGBAToDepth(colour)
// The scene's depth at a place in the picture.
float readDepth(vec2 uv) { return texture(depthBuffer, uv).r; }
// The z in the camera's space that a depth stands for.
float getViewZ(float depth) { return cameraNear * cameraFar / ((cameraFar - cameraNear) * depth - cameraFar); }
// Decodes an sRGB colour.
vec4 sRGBToLinear(vec4 c) { return vec4(mix(c.rgb / 12.92, pow((c.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, c.rgb)), c.a); }
// The purest colour of a hue.
vec3 HueToRGB(float hue) { return clamp(abs(mod(hue * 6.0 + vec3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0, 0.0, 1.0); }
// From hue, saturation and lightness.
vec3 HSLToRGB(vec3 hsl) { return hsl.z + hsl.y * (1.0 - abs(2.0 * hsl.z - 1.0)) * (HueToRGB(hsl.x) - 0.5); }
// Gives hue, chroma and value.
vec3 RGBToHCV(vec3 c) { float v = max(c.r, max(c.g, c.b)), k = v - min(c.r, min(c.g, c.b)); vec3 h = (c.gbr - c.brg) / max(k, 1e-6) + vec3(0.0, 2.0, 4.0); return vec3(fract((v == c.r ? h.x : v == c.g ? h.y : h.z) / 6.0), k, v); }
// Gives hue, saturation and lightness.
vec3 RGBToHSL(vec3 c) { vec3 hcv = RGBToHCV(c); float l = hcv.z - hcv.y / 2.0; return vec3(hcv.x, hcv.y / max(1.0 - abs(2.0 * l - 1.0), 1e-6), l); }
#endif
