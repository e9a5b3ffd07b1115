"""Tests another implementation of a game against the interpreter."""
