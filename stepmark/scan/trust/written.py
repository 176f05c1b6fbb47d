"""One step's boxes as they were read, and which of them make up each cell."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exercises.engine.shapes import (
    Cells,
    Place,
    Row,
    Shape,
)
from exercises.engine.step import near
from grader.reading.answers import read_answer
from grader.reading.boxes import (
    answer_from_boxes,
    box_places,
    cell_of_box,
    filled_boxes,
    value_in_box,
)


@dataclass(frozen=True)
class Ink:
    """What one box holds.

    `doubt` says why the reader is unsure. A person makes it `is_confirmed`.
    """

    text: str = ""
    doubt: str = ""
    is_confirmed: bool = False


@dataclass(frozen=True)
class WrittenStep:
    """Boxes that are left out of `inks` are blank."""

    shape: Shape
    inks: Mapping[Place, Ink]
    arithmetic: bool = False

    @cached_property
    def texts(self) -> dict[Place, str]:
        return filled_boxes(self.shape, {at: ink.text for at, ink in self.inks.items()})

    @cached_property
    def answer(self) -> Any:
        return answer_from_boxes(self.shape, self.texts)

    @cached_property
    def cells(self) -> Cells:
        return read_answer(self.shape, self.answer, None, self.arithmetic).cells

    @cached_property
    def places_of(self) -> dict[Any, list[Place]]:
        """The written boxes of each cell. Those that belong to none are under None."""
        places = defaultdict(list)
        for at in self.texts:
            places[cell_of_box(self.shape, self.texts, at)].append(at)
        return dict(places)

    def is_label(self, at: Place) -> bool:
        return self.shape.form.fields[at].is_label

    def is_confirmed(self, at: Place) -> bool:
        return self.inks.get(at, Ink()).is_confirmed

    def doubted(self) -> dict[Place, str]:
        """The boxes that the reader was unsure of.

        Masked cells are left out, since they accept anything.
        """
        marked = [at for at in box_places(self.shape) if self.shape.counts(at)]
        return {at: ink.doubt for at in marked if (ink := self.inks.get(at)) and ink.doubt}

    def unreadable(self) -> list[Place]:
        """The boxes that stop the step's writing from being understood as an answer."""
        form = self.shape.form
        rows: dict[Place, Row] = {}
        found = []
        for key, places in self.places_of.items():
            own = {row.fields[0].place: row for row in map(form.row_at.__getitem__, places)}
            has_labels = any(row.label_fields for row in own.values())
            if key in self.cells and not (has_labels and len(own) > 1):
                continue
            if has_labels or form.has_vectors:
                rows |= own
            elif self.shape.counts(key):
                found += places
        return found + [at for row in rows.values() for at in self._at_fault_in(row)]

    def _at_fault_in(self, row: Row) -> list[Place]:
        """The row's unreadable boxes. If there are none, its label must repeat another row's."""
        read = {
            b.place: value_in_box(self.shape, b, self.texts, self.arithmetic) for b in row.fields
        }
        faulty = [place for place, value in read.items() if value is None]
        labels = [box.place for box in row.label_fields if not self.is_confirmed(box.place)]
        return faulty or labels or [box.place for box in row.fields]

    def places_to_blame(self, key: Any, right: Any, with_labels: bool) -> list[Place]:
        """The boxes in which a cell differs from `right`, which is None for an extra row.

        `with_labels` includes the row's label. It is set when another row is missing, since this
        may be that row with its label misread.
        """
        places = self.places_of.get(key, [])
        if self.shape.scoring == "ticks":
            return [at for at in places if self.shape.form.header[at[1]] not in right]
        if self.shape.form.has_vectors and right is not None:
            return [at for at in places if not near(self.cells[key][at[1]], right[at[1]], 0)]
        labels = list(filter(self.is_label, places))
        if right is None:
            return labels or places
        return places if with_labels else [at for at in places if at not in labels]
