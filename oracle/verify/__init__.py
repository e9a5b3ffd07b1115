"""Proofs and witnesses: the IR translated to terms for a solver, and replayed on the interpreter."""
