"""Looking for what can happen by playing: batches of races and games on the compiled engine."""
