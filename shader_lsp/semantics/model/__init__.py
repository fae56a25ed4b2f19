"""What a checked shader is made of: types, symbols, values and the typed tree."""
