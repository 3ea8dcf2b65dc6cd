import pytest

from proofs.documents.sources import Math, load_text


@pytest.fixture
def formulas():
    """The formulas of a text or of a document, without their spaces."""

    def of(text, name="a.tex", **options):
        document = load_text(text, name, **options) if isinstance(text, str) else text
        return ["".join(block.text.text.split()) for block in document.blocks if isinstance(block, Math)]

    return of
