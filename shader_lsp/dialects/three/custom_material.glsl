// What THREE-CustomShaderMaterial lets a shader set, in place of the base material's own values.
#ifndef GL_FRAGMENT_SHADER
// The vertex, in the object's space.
vec3 csm_Position;
// The vertex, in clip space.
vec4 csm_PositionRaw;
// The vertex's normal, in the object's space.
vec3 csm_Normal;
// The size of a point, in pixels.
float csm_PointSize;
#endif
#ifndef GL_VERTEX_SHADER
// The surface's colour, before lighting.
vec4 csm_DiffuseColor;
// The colour that is written, with no lighting.
vec4 csm_FragColor;
// How much of csm_FragColor shows.
float csm_UnlitFac;
// The light that the surface gives off.
vec3 csm_Emissive;
// The surface's normal.
vec3 csm_FragNormal;
// What is added to the surface's normal.
vec3 csm_Bump;
// The normal of the clear coat.
vec3 csm_ClearcoatNormal;
// The opacity in a depth pass.
float csm_DepthAlpha;
// A parameter of the base material.
float csm_AO, csm_Roughness, csm_Metalness, csm_Clearcoat, csm_ClearcoatRoughness;
// A parameter of the base material.
float csm_Transmission, csm_Thickness, csm_Iridescence;
#endif
