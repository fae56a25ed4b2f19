"""The tables of HLSL's built-ins, and the modules that read them."""
