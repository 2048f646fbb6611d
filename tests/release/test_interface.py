"""A program written against a release keeps working."""

import pytest

from support.release import MODULES, attributes, commands, describe, hub_entries, returned


def breaks(where, old, new):
    """How a call that suited the description `old` could fail on `new`."""
    if any(name[0] == "_" for name, _, _ in old.get("parameters", [])):
        old = {"members": old["members"]}  # Only riskzoo can build a class that needs a private argument.
    now = {
        name: (place, kind, default) for place, (name, kind, default) in enumerate(new.get("parameters", []))
    }
    for place, (name, kind, default) in enumerate(old.get("parameters", [])):
        if name not in now:
            yield f"{where} lost the parameter {name}"
        elif kind == "POSITIONAL_OR_KEYWORD" and now[name][:2] != (place, kind):
            yield f"{where} moved the parameter {name}"
        elif default is not None and now[name][2] != default:
            yield f"{where} changed the default of {name}"
    known = {name for name, _, _ in old.get("parameters", [])}
    for name, (_, kind, default) in now.items():
        if "parameters" in old and name not in known and default is None and not kind.startswith("VAR"):
            yield f"{where} now requires {name}"
    for name, member in old.get("members", {}).items():
        if name not in new["members"]:
            yield f"{where} lost {name}"
        else:
            yield from breaks(f"{where}.{name}", member, new["members"][name])


def test_the_comparison_notices_each_kind_of_break():
    def before(a, b=1, *, c=2, d=3): ...
    def after(b, a, *, c=5, e): ...

    assert list(breaks("f", describe(before), describe(after))) == [
        "f moved the parameter a",
        "f moved the parameter b",
        "f changed the default of c",
        "f lost the parameter d",
        "f now requires e",
    ]


def test_names_parameters_and_fields_remain(promised):
    found = [
        problem
        for where, names in promised["names"].items()
        for name, old in names.items()
        for problem in breaks(f"{where}.{name}", old, describe(getattr(MODULES[where], name)))
    ]
    assert found == []


def test_commands_keep_their_flags_and_require_no_more(promised):
    present = commands()
    for command, flags in promised["commands"].items():
        now = present[command]
        assert {flag: now[flag]["is_flag"] for flag in flags} == {f: flags[f]["is_flag"] for f in flags}
        assert {flag for flag in now if now[flag]["required"]} <= {f for f in flags if flags[f]["required"]}


def test_hub_entries_remain(promised):
    assert set(promised["hub"]) <= set(dir(hub_entries()))


@pytest.mark.weights
def test_results_keep_their_fields_and_tables_their_columns(promised, photos):
    results = returned(photos)
    lost = {name: set(old) - set(attributes(results[name])) for name, old in promised["returned"].items()}
    assert not any(lost.values()), lost
