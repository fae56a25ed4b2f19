"""Just enough of C++ to lay out the structs of a header. What it cannot follow, it calls unknown."""
