"""What every result can do: become JSON, a document or a file, and give an exit status."""

from __future__ import annotations

import dataclasses
import functools
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, IntEnum
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, ParamSpec, Self, TypeVar, cast

from symbolic.errors import InputError
from symbolic.language.reals import Real
from symbolic.language.terms import Term
from symbolic.language.text import fraction_text
from symbolic.model.bandit import Arm, Bandit, ContinuousArm
from symbolic.model.rule import Rule
from whyimitate.render.document import Document, Figure, Table
from whyimitate.render.drawing import IMAGE_FORMATS, Attach, ImageType, image
from whyimitate.render.output import PAGE_FORMATS, check_destination, check_no_input, files_among, page, save
from whyimitate.render.text import to_text

FORMAT = 1
UNSAVED = {"saved": False}
"""Field metadata for what serves only the document, and stays out of the JSON."""


class ExitStatus(IntEnum):
    HOLDS = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3

    @classmethod
    def over(cls, statuses: Iterable[ExitStatus]) -> ExitStatus:
        """The status of many items: the gravest among them."""
        present = set(statuses)
        return next((s for s in (cls.BAD_INPUT, cls.REFUTED, cls.UNDECIDED) if s in present), cls.HOLDS)


class Result(ABC):
    """Subclasses are frozen dataclasses whose fields are the JSON keys. Fields that are None are left out."""

    kind: ClassVar[str]
    """The command that gives this result. It is saved, so that a file says what it holds."""
    _input_files: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def document(self) -> Document: ...

    def page(self) -> Document:
        """What a saved page holds. It may go on to working that is too long for a terminal."""
        return self.document()

    def table(self) -> Table | None:
        """What a `.csv` file holds."""
        return next((block for block in self.document().blocks if isinstance(block, Table)), None)

    def figure(self) -> Figure | None:
        """What a `.png`, `.svg` or `.pdf` file shows."""
        return next((block for block in self.document().blocks if isinstance(block, Figure)), None)

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.HOLDS

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "kind": self.kind, **_saved_fields(self)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    def to_lean(self) -> str:
        from whyimitate.export.lean import refusal

        raise refusal("it is neither a verdict on a rule nor the refutation of Theorem 2(iii)")

    def to_smtlib(self) -> str:
        from whyimitate.export.smtlib import refusal

        raise refusal("it is not a verdict on a rule")

    def to_proof(self, folder: str | PathLike[str] | None = None) -> str:
        raise _nothing_to_write("proof file", "proof")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the result in the format that the file's ending names."""
        check_no_input(Path(path), self._input_files)
        save(Path(path), functools.partial(self._written_as, Path(path).parent))

    def save_slide(self, path: str | PathLike[str]) -> None:
        """Write the main picture at the size of a 16:9 slide."""
        check_no_input(Path(path), self._input_files)
        check_destination(Path(path), IMAGE_FORMATS)
        save(Path(path), lambda format, _: self._image(format, slide=True))

    def _image(self, format: str, *, slide: bool) -> bytes:
        if (figure := self.figure()) is None:
            raise _nothing_to_write("picture", format)
        return image(figure, cast(ImageType, format), slide=slide)

    def came_from(self, arguments: Iterable[object]) -> Self:
        """Remember the files among these, so that `save` never replaces one."""
        vars(self)["_input_files"] = {**self._input_files, **files_among(arguments)}
        return self

    def _written_as(self, folder: Path, format: str, attach: Attach) -> str | bytes:
        match format:
            case "json":
                return self.to_json() + "\n"
            case "txt":
                return f"{self}\n"
            case "csv":
                from whyimitate.render.spreadsheet import to_csv

                if (table := self.table()) is None:
                    raise _nothing_to_write("table", format)
                return to_csv(table)
            case _ if format in IMAGE_FORMATS:
                return self._image(format, slide=False)
            case "lean":
                return self.to_lean()
            case "smt2":
                return self.to_smtlib()
            case "proof":
                return self.to_proof(folder)
        return page(self.page(), format, attach)

    def __str__(self) -> str:
        return to_text(self.document())

    def _repr_mimebundle_(self, **_filters: object) -> dict[str, str]:
        """Jupyter's hook. Markdown, unlike MathML, is typeset even in a notebook that is not trusted."""
        from whyimitate.render.markdown import for_display

        document = self.document()
        return {"text/plain": to_text(document), "text/markdown": for_display(document)}


P = ParamSpec("P")
R = TypeVar("R", bound=Result)


def spares_inputs(function: Callable[P, R]) -> Callable[P, R]:
    """Its result `came_from` its arguments."""

    @functools.wraps(function)
    def remembering(*args: P.args, **options: P.kwargs) -> R:
        return function(*args, **options).came_from([*args, *options.values()])

    return remembering


def _saved_fields(record: Any) -> dict[str, Any]:
    values = {f.name: getattr(record, f.name) for f in dataclasses.fields(record) if f.metadata != UNSAVED}
    return {key: plain_data(value) for key, value in values.items() if value is not None}


def plain_data(value: object) -> Any:
    """Exact numbers and formulas become strings in the formula language; floats stay numbers."""
    match value:
        case Enum():
            return value.value
        case None | bool() | int() | float() | str():
            return value
        case Fraction():
            return fraction_text(value)
        case Real() | Term():
            return str(value)
        case ContinuousArm():
            return str(value.distribution)
        case Rule():
            return value.as_options()
        case Mapping():
            return {str(key): plain_data(item) for key, item in value.items()}
        case _ if hasattr(value, "tolist"):  # NumPy, which is not imported for the sake of this test
            return value.tolist()
        case _ if dataclasses.is_dataclass(value) and not isinstance(value, Arm | Bandit):
            return _saved_fields(value)
        case Iterable():
            return [plain_data(item) for item in value]
    raise TypeError(f"no JSON form for {type(value).__name__}")


def _nothing_to_write(what: str, format: str) -> InputError:
    hint = f"Every result can be written as .json .txt .{' .'.join(PAGE_FORMATS)}."
    return InputError(f"this result has no {what} to write as .{format}", hint=hint)
