"""What DXC compiles but warns of. Each check is called from the checker, behind a test that costs next to nothing."""
