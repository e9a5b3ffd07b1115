"""A rules oracle for race board games.

The command line and its JSON are the public interface. Every module of this package is internal.
"""

__version__ = "0.1.0"
