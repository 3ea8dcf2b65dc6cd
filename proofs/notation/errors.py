"""The two ways in which reading fails, and the limits on what is read."""

from proofs.formula import Span
from proofs.language import InputError, Text

MAX_LENGTH = 20_000  # characters in one formula
MAX_NESTING = 40  # brackets inside brackets
MAX_DEPTH = 100  # operations inside operations, which the printer and the engines follow by recursion
MAX_BARS = 100  # vertical bars between two relations
MAX_FACTORS = 100  # symbols in one product
MAX_DIGITS = 400  # in one number
MAX_EXPONENT = 10_000  # a power written as a number
MAX_DIMENSION = 65_536  # a size written as a number
MAX_NODES = 20_000  # in a formula with its definitions unfolded
MAX_STEPS = 500_000  # of work, to find one reading


class NotationError(InputError):
    """`span` is a place in `source`, the text that was being read."""

    def __init__(self, text: Text, span: Span | None = None, source: str = "") -> None:
        super().__init__(text)
        self.span, self.source = span, source


class UnreadableError(NotationError):
    """The notation is not one that we know. The author may well be right."""


class UndefinedError(UnreadableError):
    """The notation is known, but nothing defines the object: p(x | θ), or ∇f with no f."""


class LimitError(UnreadableError):
    """No other guess or reading is tried after this."""


class ClashError(UnreadableError):
    """Shapes clash, but some of them were only guessed."""


class IllFormedError(NotationError):
    """No fair reading has a meaning."""


def unreadable(en: str, fr: str, span: Span | None = None) -> UnreadableError:
    return UnreadableError(Text(en, fr), span)


def unknown_notation(span: Span | None = None) -> UnreadableError:
    return unreadable("this notation is not understood", "cette notation n'est pas comprise", span)


def past_limit(en: str, fr: str, limit: int, span: Span | None = None) -> UnreadableError:
    return LimitError(Text(f"{en} is past the limit of {limit}", f"{fr} dépasse la limite de {limit}"), span)


def too_deep(span: Span | None = None) -> UnreadableError:
    return past_limit("the nesting", "l'imbrication", MAX_NESTING, span)


def undefined_function(span: Span | None = None) -> UnreadableError:
    return UndefinedError(Text("this function is not defined", "cette fonction n'est pas définie"), span)


def wrong_count() -> UnreadableError:
    return unreadable(
        "this function takes another number of arguments", "cette fonction prend un autre nombre d'arguments"
    )


def no_variable() -> UnreadableError:
    return UndefinedError(Text("nothing says which letter varies here", "rien n'indique quelle lettre varie ici"))


def law_at_a_point() -> UnreadableError:
    return unreadable(
        "a conditional law must hold for all values of its condition: write Y | X, or a letter with no other use",
        "une loi conditionnelle doit valoir pour toute valeur de sa condition : écrivez Y | X, ou une lettre libre",
    )
