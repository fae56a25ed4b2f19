"""HLSL's types and symbols: their names, traits, promotions and printing."""
