"""A plot laid out in centimetres, with its frame and ticks, and drawn in TikZ or SVG."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from xml.etree import ElementTree

from proofs.derivations.figure import Area, Colour, Dots, Label, Line, Mark, Plot, Point
from proofs.language import Lang

_TICK, _DOT = 0.08, 0.055
_MARGIN = {"left": 1.6, "right": 1.6, "below": 1.1, "above": 0.7}
_UNITS_PER_CM, _FONT = 44, 15


def laid_out(plot: Plot) -> Iterator[Mark]:
    """The marks and the axes, in centimetres from the lower left corner of the frame."""
    width, height = plot.size

    def placed(point: Point) -> Point:
        x = width * (point[0] - plot.x.low) / (plot.x.high - plot.x.low)
        y = height * (point[1] - plot.y.low) / (plot.y.high - plot.y.low)
        return x, y

    areas = [mark for mark in plot.marks if isinstance(mark, Area)]
    yield from (replace(area, points=tuple(map(placed, area.points))) for area in areas)
    yield Line(((0, 0), (width, 0), (width, height), (0, height), (0, 0)), Colour.GREY, "thin")
    for value, name in plot.x.ticks.items():
        x = placed((value, 0))[0]
        yield Line(((x, 0), (x, -_TICK)), Colour.GREY, "thin")
        yield Label((x, -_TICK), f"${name}$", "below")
    for value, name in plot.y.ticks.items():
        y = placed((0, value))[1]
        yield Line(((0, y), (-_TICK, y)), Colour.GREY, "thin")
        yield Label((-_TICK, y), f"${name}$", "left")
    yield Label((width / 2, -0.5), plot.x.title, "below")
    yield Label((0, height), plot.y.title, "above")
    for mark in plot.marks:
        if isinstance(mark, Label):
            yield replace(mark, point=placed(mark.point))
        elif not isinstance(mark, Area):
            yield replace(mark, points=tuple(map(placed, mark.points)))


def _words(label: Label, lang: Lang) -> str:
    return label.text if isinstance(label.text, str) else label.text.say(lang)


def tikz_colours() -> list[str]:
    return [rf"\definecolor{{{_tikz_colour(colour)}}}{{HTML}}{{{colour}}}" for colour in Colour]


def _tikz_colour(colour: Colour) -> str:
    return "fig" + colour.name.lower().replace("_", "")


def tikz(plot: Plot, lang: Lang) -> str:
    width, height = plot.size
    lines = [
        r"\begin{tikzpicture}[font=\small, line join=round]",
        # Margins as wide on both sides, so that it is the frame that is centred.
        rf"\useasboundingbox (-{_MARGIN['left']},-1) rectangle ({width + _MARGIN['right']:g},{height + 0.5:g});",
    ]
    for mark in laid_out(plot):
        colour = _tikz_colour(mark.colour)
        match mark:
            case Line(points, _, style):
                lines.append(rf"\draw[{colour}, {style}] {' -- '.join(map(_tikz_point, points))};")
            case Area(points):
                lines.append(rf"\fill[{colour}] {' -- '.join(map(_tikz_point, points))} -- cycle;")
            case Dots(points):
                lines.append(rf"\fill[{colour}] {' '.join(f'{_tikz_point(p)} circle ({_DOT})' for p in points)};")
            case Label(point, _, side):
                options = colour if side == "centre" else f"{colour}, {side}"
                lines.append(rf"\node[{options}] at {_tikz_point(point)} {{{_words(mark, lang)}}};")
    return "\n".join([*lines, r"\end{tikzpicture}"])


def _tikz_point(point: Point) -> str:
    return f"({round(point[0], 3) + 0:g},{round(point[1], 3) + 0:g})"


_SCRIPT_DROPS = {"msub": 0.25, "msup": -0.4}
_STROKES = {"thick": 'stroke-width="1.6"', "thin": 'stroke-width="0.8"', "dashed": 'stroke-dasharray="5 4"'}
# The anchor of the text, and the shift of its baseline from the point.
_ANCHORS = {
    "centre": ("middle", 0, 5),
    "above": ("middle", 0, -8),
    "below": ("middle", 0, 16),
    "left": ("end", -5, 5),
    "right": ("start", 6, 5),
}


def _svg_words(text: str) -> str:
    """SVG has no mathematics, so scripts are set smaller and moved by hand."""
    from proofs.reports.typeset import mathml

    def glyphs(node: ElementTree.Element, drop: float, size: float) -> Iterator[tuple[str, float, float, bool]]:
        if node.text:
            yield node.text, drop, size, node.tag == "mi"
        for place, child in enumerate(node):
            shift = _SCRIPT_DROPS.get(node.tag, 0) if place else 0
            yield from glyphs(child, drop + shift * size, size * (0.72 if shift else 1))

    written, baseline = "", 0.0
    for k, part in enumerate(text.split("$")):
        runs = glyphs(ElementTree.fromstring(mathml(part)), 0, _FONT) if k % 2 else [(part, 0, _FONT, False)]
        for letters, drop, size, italic in runs:
            if letters:
                style = f'dy="{drop - baseline:.3g}" font-size="{size:.3g}"' + ' font-style="italic"' * italic
                written, baseline = f"{written}<tspan {style}>{escape(letters)}</tspan>", drop
    return written


def svg(plot: Plot, lang: Lang, description: str) -> str:
    from proofs.reports.typeset import readable_prose

    def pixel(point: Point) -> Point:
        x, y = point[0] + _MARGIN["left"], plot.size[1] + _MARGIN["above"] - point[1]
        return round(x * _UNITS_PER_CM, 1), round(y * _UNITS_PER_CM, 1)

    def path(points: tuple[Point, ...]) -> str:
        return " ".join("{:g},{:g}".format(*pixel(point)) for point in points)

    width, height = pixel((plot.size[0] + _MARGIN["right"], -_MARGIN["below"]))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" font-family="Latin Modern Roman, Times New Roman, serif">',
        f"<title>{escape(readable_prose(description))}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for mark in laid_out(plot):
        match mark:
            case Line(points, colour, style):
                lines.append(f'<polyline points="{path(points)}" fill="none" stroke="#{colour}" {_STROKES[style]}/>')
            case Area(points, colour):
                lines.append(f'<polygon points="{path(points)}" fill="#{colour}"/>')
            case Dots(points, colour):
                radius = _DOT * _UNITS_PER_CM
                lines += [f'<circle cx="{x}" cy="{y}" r="{radius:g}" fill="#{colour}"/>' for x, y in map(pixel, points)]
            case Label(point, _, side, colour):
                (x, y), (anchor, dx, dy) = pixel(point), _ANCHORS[side]
                words = _svg_words(_words(mark, lang))
                lines.append(
                    f'<text x="{x + dx:g}" y="{y + dy:g}" text-anchor="{anchor}" fill="#{colour}">{words}</text>'
                )
    return "\n".join([*lines, "</svg>"])
