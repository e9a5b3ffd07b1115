"""Obligations, and the arguments by which Z3 discharges them."""
