"""Logic gates as clauses. A wire is a whole number, and its opposite is that number's negative.

Equal gates are one wire, and a gate whose inputs decide it is no gate at all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

Wire = int
# At least one of its wires is on.
Clause = tuple[Wire, ...]

ON: Wire = 1
OFF: Wire = -ON


class Gates:
    def __init__(self, add: Callable[[Clause], object]) -> None:
        self.wires, self.add = ON, add
        add((ON,))
        self._conjunctions: dict[tuple[Wire, ...], Wire] = {}
        self._differences: dict[tuple[Wire, Wire], Wire] = {}
        self._choices: dict[tuple[Wire, Wire, Wire], Wire] = {}
        self._majorities: dict[tuple[Wire, Wire, Wire], Wire] = {}

    def free(self) -> Wire:
        self.wires += 1
        return self.wires

    def both(self, a: Wire, b: Wire) -> Wire:
        if a in (ON, b):
            return b
        if b == ON:
            return a
        if a == OFF or b == OFF or a == -b:
            return OFF
        key = (a, b) if a < b else (b, a)
        out = self._conjunctions.get(key)
        if out is None:
            out = self._conjunctions[key] = self.free()
            self.add((-out, a))
            self.add((-out, b))
            self.add((out, -a, -b))
        return out

    def all_of(self, wires: Iterable[Wire]) -> Wire:
        inputs = set(wires) - {ON}
        if OFF in inputs or any(-wire in inputs for wire in inputs):
            return OFF
        key = tuple(sorted(inputs))
        if len(key) < 2:
            return key[0] if key else ON
        out = self._conjunctions.get(key)
        if out is None:
            out = self._conjunctions[key] = self.free()
            for wire in key:
                self.add((-out, wire))
            self.add((out, *[-wire for wire in key]))
        return out

    def differ(self, a: Wire, b: Wire) -> Wire:
        sign = 1 if (a > 0) == (b > 0) else -1
        a, b = abs(a), abs(b)
        if a > b:
            a, b = b, a
        if a == ON:
            return -b * sign
        if a == b:
            return OFF * sign
        out = self._differences.get((a, b))
        if out is None:
            out = self._differences[a, b] = self.free()
            self.add((-out, a, b))
            self.add((-out, -a, -b))
            self.add((out, -a, b))
            self.add((out, a, -b))
        return out * sign

    def choose(self, test: Wire, a: Wire, b: Wire) -> Wire:
        """`a` if the test is on, and otherwise `b`."""
        if test < 0:
            test, a, b = -test, b, a
        if test == ON or a == b:
            return a
        if a in (ON, test):
            return -self.both(-test, -b)
        if a in (OFF, -test):
            return self.both(-test, b)
        if b in (ON, -test):
            return -self.both(test, -a)
        if b in (OFF, test):
            return self.both(test, a)
        if a == -b:
            return self.differ(test, b)
        out = self._choices.get((test, a, b))
        if out is None:
            out = self._choices[test, a, b] = self.free()
            self.add((-test, -a, out))
            self.add((-test, a, -out))
            self.add((test, -b, out))
            self.add((test, b, -out))
            self.add((-a, -b, out))
            self.add((a, b, -out))
        return out

    def majority(self, a: Wire, b: Wire, c: Wire) -> Wire:
        a, b, c = sorted((a, b, c), key=abs)
        if a == OFF:
            return self.both(b, c)
        if a == ON:
            return -self.both(-b, -c)
        if a == b or b == c:
            return b
        if a == -b or b == -c:
            return c if a == -b else a
        sign = 1 if a > 0 else -1
        key = a, b, c = a * sign, b * sign, c * sign
        out = self._majorities.get(key)
        if out is None:
            out = self._majorities[key] = self.free()
            self.add((-a, -b, out))
            self.add((-a, -c, out))
            self.add((-b, -c, out))
            self.add((a, b, -out))
            self.add((a, c, -out))
            self.add((b, c, -out))
        return out * sign
