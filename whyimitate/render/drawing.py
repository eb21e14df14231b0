"""A figure as the bytes of an image."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable
from typing import Literal, TypeAlias

from whyimitate.render.canvas import drawn
from whyimitate.render.document import Figure

ImageType: TypeAlias = Literal["png", "svg", "pdf"]

Attach: TypeAlias = Callable[[Figure, ImageType], str]
"""Draws a figure, keeps the image somewhere, and says how a page refers to it."""

IMAGE_FORMATS: tuple[ImageType, ...] = ("png", "svg", "pdf")


_UNDATED: dict[ImageType, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


def image(figure: Figure, kind: ImageType, *, slide: bool = False) -> bytes:
    """The same figure always gives the same bytes, whatever the caller's settings."""
    file = io.BytesIO()
    with drawn(figure.draw, slide=slide) as canvas:
        canvas.savefig(file, format=kind, metadata=_UNDATED[kind])
    return file.getvalue()


def embedded(figure: Figure, kind: ImageType) -> str:
    """An `Attach` that keeps the image in the page itself."""
    media = "svg+xml" if kind == "svg" else kind
    return f"data:image/{media};base64,{base64.b64encode(image(figure, kind)).decode()}"
