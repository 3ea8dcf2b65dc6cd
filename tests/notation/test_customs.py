"""Notation that courses use without defining it, and text that could be misread, from the text to the verdict."""

from pathlib import Path

import pytest

from proofs.checking.claims import check_claim

FILES = ("customs.txt", "intentions.txt", "guesses.txt", "courses.txt")
TEXT = "".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in FILES)
LINES = [line for line in TEXT.splitlines() if line and not line.startswith("#")]
EXPECTED = {"T": ("proved", "tested"), "F": ("refuted",), "U": ("unchecked",)}
EXPECTED |= {"t": (*EXPECTED["T"], "unchecked"), "f": ("refuted", "ill-formed", "unchecked")}


@pytest.mark.parametrize("line", LINES)
def test_the_verdict_agrees_with_the_label(line):
    claim, _, given = line[2:].replace("RR", r"\mathbb{R}").partition("##")
    assert check_claim(claim, given.split(";;")).status in EXPECTED[line[0]]


def test_an_integral_over_a_set_shows_that_its_ends_are_in_order():
    assert check_claim(r"\int_{[s, t]} 2 dx = 2(t - s)").conditions == (r"s \leq t",)
    assert check_claim(r"\int_{[s, t]} 2 dx = 2(t - s)", "s < t").conditions == ()
