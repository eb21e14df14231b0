"""A document as a Jupyter notebook: one Markdown cell for each section, with its figures attached."""

from __future__ import annotations

import base64

from nbformat import v4

from whyimitate.render.document import Block, Document, Figure, Heading
from whyimitate.render.drawing import ImageType, image
from whyimitate.render.markdown import MarkdownWriter

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def to_notebook(document: Document) -> str:
    sections: list[list[Block]] = [[Heading(document.title, 1)]]
    for block in document.blocks:
        if isinstance(block, Heading):
            sections.append([])
        sections[-1].append(block)
    cells = [_cell(section, f"section-{number}") for number, section in enumerate(sections)]
    return f"{v4.writes(v4.new_notebook(cells=cells, metadata={'kernelspec': _KERNEL}))}\n"


def _cell(blocks: list[Block], identifier: str) -> object:
    attachments: dict[str, dict[str, str]] = {}

    def attach(figure: Figure, kind: ImageType) -> str:
        name = f"figure-{len(attachments) + 1}.{kind}"
        attachments[name] = {f"image/{kind}": base64.b64encode(image(figure, kind)).decode()}
        return f"attachment:{name}"

    source = MarkdownWriter(attach, "png", ".ipynb").blocks(blocks)
    return v4.new_markdown_cell(source, id=identifier, attachments=attachments)
