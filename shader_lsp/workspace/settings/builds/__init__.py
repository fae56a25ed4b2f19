"""The lists of compilations that a project's build system keeps. They are only read: nothing in them is run."""
