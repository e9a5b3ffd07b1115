"""Keeping a journal changes nothing in a turn. What the journal says is tested in a browser, which reads it."""

from oracle.compiled.module import compile_program
from oracle.compiled.reach import Scope
from oracle.engine.cases import read_cases
from tests.compiled.both import assert_engines_agree
from tests.support import ROOT, game


def test_a_traced_module_plays_as_the_interpreter_does():
    module = compile_program(game(), Scope(is_traced=True))
    assert module.journal.tells
    for case in read_cases(ROOT / "rules" / "magical-athlete" / "cases" / "card-notes.json"):
        assert_engines_agree(game(), case, module=module)
