"""A figure as the bytes of an image. Matplotlib's back end and settings are left as they were."""

from __future__ import annotations

import base64
import io
import threading
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from whyimitate.render.document import Figure

ImageType: TypeAlias = Literal["png", "svg", "pdf"]

Attach: TypeAlias = Callable[[Figure, ImageType], str]
"""Draws a figure, keeps the image somewhere, and says how a page refers to it."""

_SETTINGS_IN_USE = threading.Lock()
_INCHES = (6, 3.8)
_DOTS_PER_INCH = 150
_LINES: dict[str, list[object]] = {
    # Okabe and Ito's colours, each with a dash of its own, so that a grey print loses nothing.
    "color": ["#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00"],
    "linestyle": ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 3))],
}
_UNDATED: dict[ImageType, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


def image(figure: Figure, kind: ImageType) -> bytes:
    """The same figure always gives the same bytes, whatever the caller's settings."""
    import matplotlib

    defaults: Any = {key: value for key, value in dict.items(matplotlib.rcParamsDefault) if key != "backend"}
    defaults["svg.hashsalt"] = "whyimitate"  # or else the ids in an SVG file are random
    with _SETTINGS_IN_USE, matplotlib.rc_context(defaults):
        return _drawn(figure, kind)


def _drawn(figure: Figure, kind: ImageType) -> bytes:
    import matplotlib.figure

    canvas = matplotlib.figure.Figure(_INCHES, layout="constrained")
    axes = canvas.add_subplot()
    axes.set_prop_cycle(**_LINES)
    axes.spines[["top", "right"]].set_visible(False)
    try:
        figure.draw(axes)
    except OverflowError:  # the exact results beside the picture have no such limit
        axes.clear()
        axes.set_axis_off()
        axes.text(0.5, 0.5, "These numbers are too large to draw.", ha="center")
    file = io.BytesIO()
    canvas.savefig(file, format=kind, dpi=_DOTS_PER_INCH, metadata=_UNDATED[kind])
    return file.getvalue()


def embedded(figure: Figure, kind: ImageType) -> str:
    """An `Attach` that keeps the image in the page itself."""
    media = "svg+xml" if kind == "svg" else kind
    return f"data:image/{media};base64,{base64.b64encode(image(figure, kind)).decode()}"
