"""The Jinja environment of every page: text is escaped, and a misspelt name is an error."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from proofs.language import Lang, Text
from proofs.reports.typeset import prose_html


def environment_of(package: str, lang: Lang) -> Environment:
    """For the pages in the package's `templates` folder. In them, `t(en, fr)` gives the words of this language."""
    environment = Environment(
        loader=PackageLoader(package), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {"lang": lang, "t": lambda en, fr: Text(en, fr).say(lang)}
    environment.filters |= {"prose": prose_html, "say": lambda text: prose_html(text.say(lang))}
    return environment
