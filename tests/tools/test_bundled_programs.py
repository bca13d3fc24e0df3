"""A program that `bundle` accepts must work on a board, and any other is named."""

from pathlib import Path

import pytest

from support.fake_board import FakeBoard, plug_in
from support.uf2_files import micropython


@pytest.fixture
def bundle(cli):
    def run(files, status=0):
        Path("mp.uf2").write_bytes(micropython())
        for name, source in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(source, "utf-8")
        return cli("bundle", "mp.uf2", "--program", next(iter(files)), status=status)

    return run


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\nimport time, hardwear", "no module named 'hardwear'"),
        ("def f():\n from screen import Scren", "cannot import name 'Scren'"),
        ("\nfrom random import shuffle", "cannot import name 'shuffle'"),
        ("try:\n import typing\nfinally: pass", "no module named 'typing'"),
    ],
)
def test_an_import_that_would_fail_is_named(bundle, source, cause):
    printed = bundle({"a.py": source}, status=1)
    assert f"/programs/a.py, line 2, would fail on the board: ImportError: {cause}" in printed
    assert not Path("build").exists()


def test_the_modules_that_it_uses_are_checked_too(bundle):
    files = {"a/main.py": "import b", "a/b.py": "from kit import c", "a/kit/c.py": "import b, d"}
    assert "/programs/a/kit/c.py, line 1" in bundle(files, status=1)


def test_an_import_that_may_fail_or_that_only_the_simulator_lacks_is_left_alone(bundle):
    main = "try: import ulab\nexcept ImportError: pass\nfrom machine import Timer\nimport string"
    assert "Warning" not in bundle({"a/main.py": main, "a/make_art.py": "import PIL"})


@pytest.mark.parametrize(
    ("name", "is_named"), [("贪吃蛇", True), ("Змейка", True), ("Été 3", False)]
)
def test_bundle_and_doctor_name_what_the_list_cannot_show(bundle, cli, monkeypatch, name, is_named):
    assert (f"cannot show {name!r}" in bundle({f"{name}/main.py": "pass"})) == is_named
    board = plug_in(monkeypatch, FakeBoard())
    cli("flash")
    board.put({f"programs/{name}.py".encode().decode("latin-1"): b"pass"})
    assert (f"cannot show {name!r}" in cli("doctor")) == is_named
