#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require

#include "particle.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 0) const float DRAG = 0.1;

layout(push_constant) uniform Step {
    float seconds;
    vec3 gravity;
} tick;

// One struct under two rules: hover over Particle to compare them.
layout(std430, binding = 0) readonly buffer Previous {
    Particle previous[];
};
layout(scalar, binding = 1) writeonly buffer Next {
    Particle next[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= previous.length()) {
        return;
    }
    Particle particle = previous[index];
    if (IS_ALIVE(particle)) {
        particle.velocity += (tick.gravity - DRAG * particle.velocity) * tick.seconds;
        particle.position += particle.velocity * tick.seconds;
        particle.age += tick.seconds;
    }
    next[index] = particle;
}
