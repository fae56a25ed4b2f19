"""naga_oil, the preprocessor and linker of Bevy up to 0.19: `#import`, `#ifdef` and `#{NAME}`."""
