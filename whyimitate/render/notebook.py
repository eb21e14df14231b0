"""A document as a Jupyter notebook: Markdown cells with their figures attached, and cells of Python."""

from __future__ import annotations

import base64

from nbformat import v4

from whyimitate.render.document import Block, Document, Figure, Heading, Verbatim
from whyimitate.render.drawing import ImageType, image
from whyimitate.render.markdown import MarkdownWriter

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def to_notebook(document: Document) -> str:
    sections: list[list[Block]] = [[Heading(document.title, 1)]]
    for block in document.blocks:
        if isinstance(block, Heading) or _python(block) or _python(sections[-1][-1]):
            sections.append([])
        sections[-1].append(block)
    cells = [_cell(section, f"section-{number}") for number, section in enumerate(sections)]
    return f"{v4.writes(v4.new_notebook(cells=cells, metadata={'kernelspec': _KERNEL}))}\n"


def _python(block: Block) -> str:
    return block.text if isinstance(block, Verbatim) and block.language == "python" else ""


def _cell(blocks: list[Block], identifier: str) -> object:
    if code := _python(blocks[0]):
        return v4.new_code_cell(code, id=identifier)
    attachments: dict[str, dict[str, str]] = {}

    def attach(figure: Figure, kind: ImageType) -> str:
        name = f"figure-{len(attachments) + 1}.{kind}"
        attachments[name] = {f"image/{kind}": base64.b64encode(image(figure, kind)).decode()}
        return f"attachment:{name}"

    source = MarkdownWriter(attach, "png", ".ipynb").blocks(blocks)
    return v4.new_markdown_cell(source, id=identifier, attachments=attachments)
