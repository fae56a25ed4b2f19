"""Templates: their declarations, argument deduction and instantiation."""
