"""A Matplotlib figure in our own style. The caller's back end and settings are left as they were."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes


class _Size(NamedTuple):
    inches: tuple[float, float]
    dots_per_inch: int
    points_of_type: int


_PAGE = _Size((6, 3.8), 150, 10)
_SLIDE = _Size((6.4, 3.6), 300, 11)
"""As large as a 16:9 slide of Beamer, with type to match. As a PNG it has 1920 × 1080 pixels."""

_SETTINGS_IN_USE = threading.Lock()
_LINES: dict[str, list[object]] = {
    # Okabe and Ito's colours, each with a dash of its own, so that a grey print loses nothing.
    "color": ["#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00"],
    "linestyle": ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 3))],
}


@contextmanager
def drawn(draw: Callable[[Axes], None], *, slide: bool = False) -> Iterator[matplotlib.figure.Figure]:
    """Our own settings stay in force until the block ends, since saving reads some of them."""
    import matplotlib.figure

    size = _SLIDE if slide else _PAGE
    settings: Any = {key: value for key, value in dict.items(matplotlib.rcParamsDefault) if key != "backend"}
    settings["font.size"] = size.points_of_type
    settings["svg.hashsalt"] = "whyimitate"  # or else the ids in an SVG file are random
    with _SETTINGS_IN_USE, matplotlib.rc_context(settings):
        canvas = matplotlib.figure.Figure(size.inches, size.dots_per_inch, layout="constrained")
        axes = canvas.add_subplot()
        axes.set_prop_cycle(**_LINES)
        axes.spines[["top", "right"]].set_visible(False)
        try:
            draw(axes)
        except OverflowError:  # the exact results beside the picture have no such limit
            axes.clear()
            axes.set_axis_off()
            axes.text(0.5, 0.5, "These numbers are too large to draw.", ha="center")
        if slide:  # on a page, a figure may choose its own height
            canvas.set_size_inches(size.inches)
        yield canvas
