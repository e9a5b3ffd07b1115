"""The `simulate` command: its report, sheet and chart."""
