"""The middle that all languages share: types, constants, overloads, layout and the typed tree."""
