#version 450

layout(std140, binding = 0) uniform Sun {
    float strength;
    vec3 direction;
    vec3 color;
    float ambient;
};

layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 shade;

void main() {
    // One word here is misspelt. Its light bulb has the fix.
    float facing = max(dot(normalise(normal), direction), 0.0);
    shade = vec4(color * (ambient + strength * facing), 1.0);
}
