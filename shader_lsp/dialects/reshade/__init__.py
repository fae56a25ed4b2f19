"""ReShade FX."""
