"""What DXC refuses only once it has generated and optimized the code of an entry point."""
