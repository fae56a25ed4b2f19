"""Unity: ShaderLab files, compute shaders, and the headers of a Unity project."""
