"""HLSL as FXC takes it, and the effects framework: techniques, passes, states and annotations."""
