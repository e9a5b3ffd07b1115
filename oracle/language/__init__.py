"""From `.rules` text to the typed IR. Knows nothing of how a program is run."""
