"""Many races on the compiled engine. Make a `plan.Plan`, and hand it to `run.simulate`."""
