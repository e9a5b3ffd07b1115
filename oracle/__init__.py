"""A rules oracle for race board games.

The command line, its JSON and the names below are the public interface. Every module of this package is internal.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from oracle.api import (
        Answer,
        BadInput,
        CardResult,
        Finding,
        Game,
        LimitReached,
        Outcome,
        Property,
        Report,
        Simulation,
        Step,
        load,
    )
else:

    def __getattr__(name: str) -> object:
        """The interface is imported at first use, so that a command does not pay for it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from oracle import api

        return getattr(api, name)


__version__ = "0.1.0"

__all__ = [
    "Answer",
    "BadInput",
    "CardResult",
    "Finding",
    "Game",
    "LimitReached",
    "Outcome",
    "Property",
    "Report",
    "Simulation",
    "Step",
    "load",
]
