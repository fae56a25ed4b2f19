"""The command line. It starts fast, as it imports the server only to serve."""
