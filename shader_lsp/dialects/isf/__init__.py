"""The Interactive Shader Format, whose inputs are declared as JSON in the first comment."""
