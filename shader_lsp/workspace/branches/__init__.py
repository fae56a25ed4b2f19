"""Works out the defines that reach an inactive `#if` branch."""
