// What a host of the Interactive Shader Format gives a shader.
// The number of this pass, from 0.
uniform int PASSINDEX;
// The size of what this pass draws, in pixels.
uniform vec2 RENDERSIZE;
// Seconds since the shader started.
uniform float TIME;
// Seconds since the last frame.
uniform float TIMEDELTA;
// The year, the month, the day, and the seconds since midnight.
uniform vec4 DATE;
// The number of this frame, from 0.
uniform int FRAMEINDEX;
// The place in the picture, from 0 to 1.
varying vec2 isf_FragNormCoord;
// The place in the picture, in pixels.
varying vec2 isf_FragCoord;
#define vv_FragNormCoord isf_FragNormCoord

// The size of an image, in pixels.
vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
// The colour at a place that runs from 0 to 1.
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 place) { return textureLod(image, place, 0.0); }
// The colour at a place in pixels.
vec4 IMG_PIXEL(sampler2D image, vec2 place) { return textureLod(image, place / vec2(textureSize(image, 0)), 0.0); }
// The colour at the place that is being drawn.
vec4 IMG_THIS_PIXEL(sampler2D image) { return textureLod(image, isf_FragNormCoord, 0.0); }
// The same.
vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return textureLod(image, isf_FragNormCoord, 0.0); }

#ifdef GL_VERTEX_SHADER
// Sets the position and `isf_FragNormCoord`. A vertex shader must call it.
void isf_vertShaderInit() { gl_Position = gl_Vertex; isf_FragNormCoord = gl_Vertex.xy * 0.5 + 0.5; }
#define vv_vertShaderInit isf_vertShaderInit
#endif
