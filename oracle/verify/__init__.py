"""Proofs and witnesses: the IR translated to Z3, and replayed on the interpreter."""
