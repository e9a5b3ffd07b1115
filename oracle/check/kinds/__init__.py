"""Each kind of finding, whole: its monitors, its obligations, its severity and its wording."""
