"""WGSL in several files, with code that flags switch on and off: what WESL and naga_oil have in common."""
