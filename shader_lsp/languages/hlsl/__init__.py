"""The HLSL front end. DXC is its reference."""
