import re
from pathlib import Path
from pkgutil import resolve_name

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"


def test_the_manual_states_the_limits_that_the_code_has():
    rows = re.findall(r"\| ([\d,]+)( MB| s)? \|.*\| `([\w.]+)\.(\w+)` \|$", PAGE.read_text("utf-8"), re.M)
    stated = {
        f"proofs.{module}:{name}": int(number.replace(",", "")) * (10**6 if unit == " MB" else 1)
        for number, unit, module, name in rows
    }
    assert len(stated) > 20
    assert stated == {name: resolve_name(name) for name in stated}
