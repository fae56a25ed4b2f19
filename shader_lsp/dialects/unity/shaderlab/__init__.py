"""ShaderLab, the language around the programs of a `.shader` file."""
