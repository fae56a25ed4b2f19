// Our stand-in for the header that comes with Flutter's compiler.
#pragma once

// The position of the pixel, in the coordinates of what is being painted.
vec2 FlutterFragCoord() { return gl_FragCoord.xy; }
