"""Draws the headline times as an SVG bar chart."""

from __future__ import annotations

from html import escape

from comparison.results import number

WIDTH, LABELS, BARS, ROW, TOP = 760, 220, 400, 32, 48
STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.paper { fill: #fff } .peer { fill: #8c959f } .ours { fill: #0969da } .strong { font-weight: 600 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .paper { fill: #0d1117 } .ours { fill: #4493f8 }
}
"""


def draw_chart(title: str, times: dict[str, float], ours: str) -> str:
    """A bar for each time in milliseconds, longest first, on a linear scale from zero."""
    height = TOP + ROW * len(times) + 12
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img">',
        f"<title>{escape(title)}</title><style>{STYLE}</style>",
        f'<rect class="paper" width="{WIDTH}" height="{height}"/>',
        f'<text class="strong" x="16" y="28">{escape(title)}</text>',
    ]
    for row, (name, ms) in enumerate(sorted(times.items(), key=lambda item: -item[1])):
        top = TOP + ROW * row
        length = max(ms / max(times.values()) * BARS, 1)
        bar, text = ("ours", ' class="strong"') if name == ours else ("peer", "")
        lines += [
            f'<text{text} x="{LABELS - 10}" y="{top + 16}" text-anchor="end">{escape(name)}</text>',
            f'<rect class="{bar}" x="{LABELS}" y="{top}" width="{length:.1f}" height="22"/>',
            f'<text{text} x="{LABELS + length + 8:.1f}" y="{top + 16}">{number(ms)} ms</text>',
        ]
    return "\n".join([*lines, "</svg>", ""])
