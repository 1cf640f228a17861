"""The README's chart: throughput beside Nessie, as SVG."""
from html import escape

from .deployments import NESSIE, NESSIE_UNCACHED, REFCACHE, REFERENCE
from .measuring import PER_SECOND
from .report import number
from .results import Figure, Outcome

COLOURS = {REFCACHE: "#0969da", NESSIE: "#6e7781", NESSIE_UNCACHED: "#c4ccd4", REFERENCE: "#bf8700"}
LEGEND = {NESSIE: "Nessie, ref cache on"}
WIDTH, BARS_LEFT, LONGEST_BAR, ROW, GAP, TOP = 780, 230, 380, 16, 14, 76


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def box(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{ROW - 3}" fill="{colour}"/>'


def draw(outcomes: list[Outcome]) -> str:
    groups: dict[str, dict[str, Figure]] = {}
    for outcome in outcomes:
        for figure in outcome.figures:
            if not outcome.error and figure.unit == PER_SECOND and figure.server in COLOURS:
                groups.setdefault(figure.work, {})[figure.server] = figure
    title = "Requests a second (medians; each group has its own scale)"
    parts = [text(16, 26, title, 'font-size="15" font-weight="bold"')]
    for index, (server, colour) in enumerate(COLOURS.items()):
        left = 16 + 170 * index
        parts += [box(left, 42, ROW - 3, colour), text(left + 19, 53, LEGEND.get(server, server))]
    top = TOP
    for work, figures in groups.items():
        if NESSIE not in figures:
            continue
        parts.append(text(BARS_LEFT - 10, top + 11, work, 'text-anchor="end"'))
        longest = max(figure.median for figure in figures.values())
        for server, figure in figures.items():
            length = LONGEST_BAR * figure.median / longest
            label = number(figure.median)
            if server == REFCACHE:
                label += f" ({figure.median / figures[NESSIE].median:.1f}x)"
            if not figure.flat:
                label += " not warm"
            parts.append(box(BARS_LEFT, top, length, COLOURS[server]))
            parts.append(text(BARS_LEFT + length + 6, top + 11, label))
            top += ROW
        top += GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" role="img"'
            f' viewBox="0 0 {WIDTH} {top}" font-family="sans-serif" font-size="12" fill="#1f2328">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" fill="#ffffff"/>',
            *parts,
            "</svg>\n",
        ]
    )
