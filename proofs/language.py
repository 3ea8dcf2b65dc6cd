"""Sentences in both languages, and the errors that carry one to the user."""

from typing import Literal, NamedTuple

Lang = Literal["en", "fr"]


class Text(NamedTuple):
    """One sentence, written in both languages at the place that knows its cause."""

    en: str
    fr: str

    def say(self, lang: Lang) -> str:
        return self.fr if lang == "fr" else self.en


class InputError(ValueError):
    """A fault in what the user gave: shown as a message, never as a traceback."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text

    def __str__(self) -> str:
        return self.text.en
