"""Files that an engine splits into stages at `#shader vertex` or `#type vertex`."""
