"""Flutter's fragment programs."""
