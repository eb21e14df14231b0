"""A document as one HTML page with nothing to fetch. The markup is in `page.html`.

It has a script only if a block is `Interactive`, and its policy then lets no other script run.
"""

from __future__ import annotations

import base64
import hashlib
import html
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

import jinja2
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from whyimitate.render.document import Document, inlines, printable
from whyimitate.render.drawing import embedded
from whyimitate.render.interactive.plot import tick_text
from whyimitate.render.interactive.script import Script
from whyimitate.render.line_breaks import pieces, starts_on_one_line
from whyimitate.render.text import plain


def to_html(document: Document) -> str:
    return _template().render(document=document, script=Script())


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        kind=lambda part: type(part).__name__,
        inlines=inlines,
        plain=plain,
        printable=printable,
        embedded=embedded,
        mathml=_mathml,
        starts_on_one_line=starts_on_one_line,
        tick_text=tick_text,
        sha256=lambda source: base64.b64encode(hashlib.sha256(source.encode()).digest()).decode(),
    )
    environment.globals.update(closing=_closing)
    return environment.get_template("page.html")


def _closing(part: object) -> str:
    """The punctuation that a piece of text starts with. A browser would part it from a formula before it."""
    return part[: len(part) - len(part.lstrip(".,;:?)]"))] if isinstance(part, str) else ""


@lru_cache(maxsize=4096)
def _mathml(latex: str, display: bool = False, closing: str = "") -> Markup:
    """One element for each piece, because a browser breaks lines only between elements."""
    elements = []
    for position, piece in enumerate(pieces(latex)):
        # An empty group in front keeps a leading + or - binary.
        element = convert_to_element(
            "{}" + piece if position else piece, display="block" if display else "inline"
        )
        element.attrib = {"displaystyle": "true"} if display else {}
        for node in element.iter():
            _adapt(node)
        elements.append(tostring(element, encoding="unicode", method="html"))
    if closing:
        elements[-1] = f'<span class="closed">{elements[-1]}{closing}</span>'
    return Markup("<wbr>".join(elements))


def _adapt(node: Element) -> None:
    """From the converter's MathML 3 to the MathML Core that browsers implement."""
    node.text = text = html.unescape(node.text or "")
    variant = node.get("mathvariant")
    if variant in ("bold", "double-struck") and text == "1":
        node.text = unicodedata.lookup(f"MATHEMATICAL {variant.upper()} DIGIT ONE")
    if node.tag == "mo" and text.isalpha():
        node.attrib.update(lspace="0", rspace="0")
    if text == "∞":
        node.tag, node.attrib = "mi", {"mathvariant": "normal"}
    if node.tag == "msub" and html.unescape(node[0].text or "") in ("∑", "sup"):
        # The browser, unlike the converter, knows where there is room for a limit underneath.
        node.tag = "munder"
        node[0].set("movablelimits", "true")
    for before, after in pairwise(node):
        # A browser takes a minus for a sign only at the very start of a row.
        follows_operator = before.tag == "mo" and html.unescape(before.text or "") not in ")]|⌋"
        if follows_operator and html.unescape(after.text or "") == "−":
            after.set("form", "prefix")
    if text == "′":
        node.set("class", "prime")
    if node.tag == "mover" and html.unescape(node[-1].text or "") == "¯":
        # The fonts' own bar is too faint to be seen at the size of text.
        node.tag, node.attrib = "mrow", {"class": "bar"}
        del node[-1]
    if node.get("width") == "negativethinmathspace":
        del node.attrib["width"]
