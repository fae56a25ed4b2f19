"""The WGSL front end."""
