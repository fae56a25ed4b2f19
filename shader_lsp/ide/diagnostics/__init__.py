"""Which diagnostics a user is shown: suppression, severities and hints."""
