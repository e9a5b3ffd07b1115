"""Verdicts and their scopes, as lines and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oracle.engine.cases import Json
from oracle.proofs.verdicts import Property


def properties_json(properties: Sequence[Property]) -> list[dict[str, Json]]:
    return [{"name": each.name, "verdict": each.verdict, "scope": each.scope} for each in properties]


def property_lines(properties: Sequence[Property]) -> Iterator[str]:
    yield from [""] * bool(properties)
    for each in properties:
        yield from (f"{each.verdict:<10} {each.name}", f"{'':<10} {each.scope}")
