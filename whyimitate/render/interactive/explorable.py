"""A figure that responds. It is all declaration: controls, and marks and readouts that are terms in them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from symbolic.language.exact import holds_at
from symbolic.language.terms import TRUE, Term
from whyimitate.render.document import Block, Figure, Interactive, Text, inlines, math
from whyimitate.render.interactive.plot import Plot
from whyimitate.render.interactive.still import draw_plots
from whyimitate.render.sentences import require

Setting = Mapping[str, Fraction | int]
"""Values of controls, by their names."""


@dataclass(frozen=True)
class Slider:
    name: str
    label: Text
    start: Fraction | int
    low: Fraction | int = 0
    high: Fraction | int = 1
    step: Fraction | int = Fraction(1, 60)

    @property
    def values(self) -> list[Fraction]:
        count = (self.high - self.low) // self.step
        return [Fraction(self.low + position * self.step) for position in range(count + 1)]


@dataclass(frozen=True)
class Choice:
    """Its value is the position of the option that is picked."""

    name: str
    label: Text
    options: Sequence[Text]
    start: int = 0

    @property
    def values(self) -> list[Fraction]:
        return list(map(Fraction, range(len(self.options))))


@dataclass(frozen=True)
class Readout:
    label: Text
    value: Term
    when: Term = TRUE


@dataclass(frozen=True)
class Remark:
    """Of several, the first whose condition holds is shown."""

    when: Term
    text: Text
    good: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Explorable(Interactive):
    task: Text
    """What to try. Only a reader who can try it sees this."""
    controls: Sequence[Slider | Choice]
    plots: Sequence[Plot]
    caption: Text
    readouts: Sequence[Readout] = ()
    remarks: Sequence[Remark] = ()
    presets: Mapping[str, Setting] = field(default_factory=dict)
    """Buttons, each of which returns to the start and then sets some controls."""
    in_print: str = ""
    """The preset that the static figure shows, if not the start."""

    def __post_init__(self) -> None:
        for setting in map(self.setting, ["", *self.presets]):
            require(len(setting) == len(self.controls), "a preset sets controls")
            require(all(setting[c.name] in c.values for c in self.controls), "a control can take its value")

    @property
    def names(self) -> list[str]:
        return [control.name for control in self.controls]

    def setting(self, preset: str = "") -> dict[str, Fraction]:
        values = {c.name: c.start for c in self.controls} | dict(self.presets[preset] if preset else {})
        return {name: Fraction(value) for name, value in values.items()}

    def positions(self, preset: str = "") -> list[int]:
        """For each control, the place among its values of the one that it has."""
        setting = self.setting(preset)
        return [control.values.index(setting[control.name]) for control in self.controls]

    def static(self) -> Sequence[Block]:
        setting, caption = self.setting(self.in_print), list(inlines(self.caption))
        for number, control in enumerate(self.controls):
            value = setting[control.name]
            caption.append("; " if number else " Shown here: ")
            if isinstance(control, Choice):
                caption += inlines(control.options[int(value)])
            else:
                caption += [*inlines(control.label), " = ", math(value)]
        remark = next((remark.text for remark in self.remarks if holds_at(remark.when, setting)), "")
        return [Figure([*caption, ". ", *inlines(remark)], partial(draw_plots, self.plots, setting))]
