"""Every public name that `host_sim` has had in a release keeps its path and its arguments."""

import inspect
import pkgutil

from support.paths import FIXTURES


def parameters(function):
    """Return a signature as the fixture spells it, where `name=` has a default."""
    signature = inspect.signature(function)
    plain = [
        parameter.replace(
            annotation=parameter.empty,
            default=parameter.empty if parameter.default is parameter.empty else 0,
        )
        for parameter in signature.parameters.values()
    ]
    return str(inspect.Signature(plain)).replace("=0", "=").strip("()").split(", ")


def accepts(now, released):
    """Return whether every call that suited `released` suits `now`."""
    now, released = ([name for name in names if name] for names in (now, released))
    kept = all(new in (old, old + "=") for old, new in zip(released, now, strict=False))
    added = now[len(released) :]
    return kept and len(now) >= len(released) and all("=" in n or "*" in n for n in added)


def test_released_names_keep_their_paths_and_arguments():
    broken = []
    for line in (FIXTURES / "released-names.txt").read_text().splitlines():
        name, called, arguments = line.rstrip(")").partition("(")
        found = pkgutil.resolve_name(name)
        if called and not accepts(parameters(found), arguments.split(", ")):
            broken.append(line)
    assert broken == []
