"""Loads, plans and analyses files and gives their diagnostics and views, for the server and the command line alike."""
