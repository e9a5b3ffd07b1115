"""A publisher's own Sphinx project, with our directives and roles in it."""

import contextlib
import io

from sphinx.cmd.build import build_main

from tests.book.tiny import Page, broken_links, sack_race
from tests.support import Run, write

CONFIGURATION = """
    extensions = ["oracle.book"]
    oracle_game = "game"
    oracle_proofs = False
    html_theme = "basic"
"""


def build(folder, page):
    sack_race(folder / "game")
    write(folder / "conf.py", CONFIGURATION)
    write(folder / "index.rst", page)
    with contextlib.redirect_stderr(warnings := io.StringIO()):
        code = build_main(["-q", "-W", "--no-color", str(folder), str(folder / "out")])
    return Run(code, "", warnings.getvalue())


def test_directives_show_and_roles_link(tmp_path):
    page = """
        Ours
        ====

        Read :oracle:rule:`5.4`, :oracle:card:`the pest <râteau>`, :oracle:term:`tripping` and
        :oracle:example:`over-the-rake`.

        .. oracle:track:: lawn
        .. oracle:example:: over-the-rake
        .. oracle:rule:: Passing
        .. oracle:card:: Rake
        .. oracle:page:: glossary
    """
    run = build(tmp_path, page)
    assert (run.code, run.err) == (0, "")
    shown = Page(tmp_path / "out" / "index.html")
    assert "Read 5.4 Passing, the pest, tripping and Frog hops too far." in shown.text
    assert {"#rule-passing", "#card-rake", "#term-tripping", "#example-over-the-rake"} <= set(shown.addresses)
    assert "Whoever passes me trips." in shown.text
    assert "Try this position" not in shown.text
    assert [link for link in broken_links(tmp_path / "out") if "https://" not in link] == []


def test_a_wrong_name_or_a_link_to_nowhere_is_a_warning(tmp_path):
    run = build(tmp_path, "Ours\n====\n\n:oracle:card:`Frog`\n\n.. oracle:card:: Rakes\n")
    assert run.code != 0
    assert "index.rst:6: WARNING: no card `Rakes`; did you mean `Rake`?" in run.err
    assert "oracle:card reference target not found: frog" in run.err
