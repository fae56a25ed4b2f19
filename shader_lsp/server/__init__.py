"""The language server. URIs, column encodings, pygls and lsprotocol appear only here."""
