// What three.js gives the shaders of a ShaderMaterial.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
precision highp sampler3D;
precision highp sampler2DArray;
precision highp sampler2DShadow;
precision highp samplerCubeShadow;
precision highp sampler2DArrayShadow;
precision highp isampler2D;
precision highp isampler3D;
precision highp isamplerCube;
precision highp isampler2DArray;
precision highp usampler2D;
precision highp usampler3D;
precision highp usamplerCube;
precision highp usampler2DArray;

#ifndef HIGH_PRECISION
#define HIGH_PRECISION
#endif
#define texture2D texture
#define textureCube texture
#define texture2DProj textureProj
#define texture2DLodEXT textureLod
#define texture2DProjLodEXT textureProjLod
#define textureCubeLodEXT textureLod
#define texture2DGradEXT textureGrad
#define texture2DProjGradEXT textureProjGrad
#define textureCubeGradEXT textureGrad

// From world space to the camera's space.
uniform mat4 viewMatrix;
// Where the camera is, in world space.
uniform vec3 cameraPosition;
// Whether the camera has no perspective.
uniform bool isOrthographic;

#ifdef GL_FRAGMENT_SHADER
#define varying in
#define gl_FragDepthEXT gl_FragDepth
#define gl_FragColor pc_fragColor
// The colour that is written, under its old name gl_FragColor.
layout(location = 0) out vec4 pc_fragColor;
// Converts a linear colour to the renderer's output colour space.
vec4 linearToOutputTexel(vec4 value) { return value; }
// How bright a linear colour looks.
float luminance(vec3 colour) { return dot(colour, vec3(0.2126, 0.7152, 0.0722)); }
#ifndef TONE_MAPPING
#define TONE_MAPPING
#endif
#define saturate(value) clamp(value, 0.0, 1.0)
// The renderer's exposure.
uniform float toneMappingExposure;
// Applies the renderer's tone mapping. It is there only if the renderer has one.
vec3 toneMapping(vec3 colour) { return clamp(colour * toneMappingExposure, 0.0, 1.0); }
#else
#ifdef GL_VERTEX_SHADER
#define attribute in
#define varying out
#endif
// From the object's space to world space.
uniform mat4 modelMatrix;
// From the object's space to the camera's space.
uniform mat4 modelViewMatrix;
// From the camera's space to clip space.
uniform mat4 projectionMatrix;
// Takes normals from the object's space to the camera's space.
uniform mat3 normalMatrix;
// The vertex, in the object's space.
in vec3 position;
// The vertex's normal, in the object's space.
in vec3 normal;
// The vertex's texture coordinates.
in vec2 uv;
// The second set of texture coordinates, if the geometry has one.
in vec2 uv1;
// The third set of texture coordinates, if the geometry has one.
in vec2 uv2;
// The fourth set of texture coordinates, if the geometry has one.
in vec2 uv3;
// The vertex's tangent, if the geometry has tangents.
in vec4 tangent;
#ifdef USE_COLOR_ALPHA
// The vertex's colour and opacity, if the material has vertex colours.
in vec4 color;
#else
// The vertex's colour, if the material has vertex colours.
in vec3 color;
#endif
// The weights of the morph targets, in an InstancedMesh that has them.
uniform sampler2D morphTexture;
// The instance's transform, in an InstancedMesh.
in mat4 instanceMatrix;
// The instance's colour, in an InstancedMesh.
in vec3 instanceColor;
// The bones that move the vertex, in a SkinnedMesh.
in vec4 skinIndex;
// How much each of those bones counts.
in vec4 skinWeight;
#endif
