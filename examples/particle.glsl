#pragma once

struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
};

#define IS_ALIVE(particle) ((particle).age < 4.0)
