#version 450

const int MAX_LIGHTS = 4;
const float INVERSE_GAMMA = 1.0 / 2.2;

struct Light {
    vec3 position;
    float range; // where its strength falls to nothing
    vec3 color;
};

layout(std140, set = 0, binding = 0) uniform Scene {
    mat3 environmentRotation;
    float exposure;
    vec3 ambient;
    Light lights[MAX_LIGHTS];
    float cascadeSplits[3];
    int lightCount;
} scene;

layout(set = 1, binding = 0) uniform sampler2D albedoMap;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 fragColor;

// The diffuse light that reaches a surface from one lamp.
vec3 diffuse(Light light, vec3 normal) {
    vec3 toLight = light.position - worldPosition;
    float falloff = 1.0 - smoothstep(0.0, light.range, length(toLight));
    return light.color * falloff * max(dot(normal, normalize(toLight)), 0);
}

void main() {
    vec3 normal = normalize(worldNormal);
    vec3 light = scene.ambient;
    for (int i = 0; i < min(scene.lightCount, MAX_LIGHTS); ++i) {
        light += diffuse(scene.lights[i], normal);
    }
    vec3 color = texture(albedoMap, uv).rgb * light * scene.exposure;
    fragColor = vec4(pow(color, vec3(INVERSE_GAMMA)), 1.0);
}
