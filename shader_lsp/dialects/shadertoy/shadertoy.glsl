// What Shadertoy gives a shader. Define CHANNEL0 to CHANNEL3 for channels that are not 2D textures.
precision highp float;
precision highp int;
precision highp sampler3D;

#ifndef HW_PERFORMANCE
#define HW_PERFORMANCE 1
#endif
#ifndef CHANNEL0
#define CHANNEL0 sampler2D
#endif
#ifndef CHANNEL1
#define CHANNEL1 sampler2D
#endif
#ifndef CHANNEL2
#define CHANNEL2 sampler2D
#endif
#ifndef CHANNEL3
#define CHANNEL3 sampler2D
#endif

// The width and height of the picture in pixels, and the shape of a pixel.
uniform vec3 iResolution;
// Seconds since the shader started.
uniform float iTime;
// Seconds that the last frame took.
uniform float iTimeDelta;
// Frames per second.
uniform float iFrameRate;
// The number of this frame, from 0.
uniform int iFrame;
// The position of each channel's video or sound, in seconds.
uniform float iChannelTime[4];
// The size of each channel's texture, in texels.
uniform vec3 iChannelResolution[4];
// The pointer in pixels: xy while a button is down, and zw where it was pressed.
uniform vec4 iMouse;
// The year, the month, the day, and the seconds since midnight.
uniform vec4 iDate;
// Sound samples per second.
uniform float iSampleRate;
// The first input.
uniform CHANNEL0 iChannel0;
// The second input.
uniform CHANNEL1 iChannel1;
// The third input.
uniform CHANNEL2 iChannel2;
// The fourth input.
uniform CHANNEL3 iChannel3;

struct ShadertoyChannel {
    sampler2D sampler;
    vec3 size;
    float time;
    int loaded;
};
// The first input, with its size, its position in seconds, and whether it has loaded.
uniform ShadertoyChannel iCh0;
// The same for the second input.
uniform ShadertoyChannel iCh1;
// The same for the third input.
uniform ShadertoyChannel iCh2;
// The same for the fourth input.
uniform ShadertoyChannel iCh3;

// Marks the pixel in red if the condition is false.
void st_assert(bool condition) {}
// Marks the pixel if the condition is false, in the colour that a number from 0 to 3 picks.
void st_assert(bool condition, int colour) {}
