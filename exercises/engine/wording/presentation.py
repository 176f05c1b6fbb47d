"""A wording and its images, applied to a statement and to each step that a replay meets."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from exercises.engine.ask import Ask, Asked, Value, Working
from exercises.engine.block_changes import changed, every, with_images
from exercises.engine.blocks import Beside, Block, Formula, Lines, Quote, Text, say
from exercises.engine.cached import cached_property
from exercises.engine.markup import Prose, as_text
from exercises.engine.mistakes import Mistake
from exercises.engine.step import Step
from exercises.engine.wording.fields import Wording
from exercises.engine.wording.phrases import Phrase
from exercises.engine.wording.symbols import renamed, renamed_in_words, symbol_name

# Such as h_{t}, \hat y or P(w \mid c): it names a value, and does not say how to find it.
_NAME = re.compile(r"(?:\\[a-z]+ ?)?(?:\{[^{}]*\}|\w|)(?:[_^](?:\{[^{}]*\}|\w))*(?:\([^()+/]*\))?")


@dataclass(frozen=True)
class Presentation:
    """`images` gives the content of each file that the instructor's Markdown names."""

    wording: Wording
    images: Mapping[str, bytes]

    def statement(self, blocks: Sequence[Block]) -> list[Block]:
        return self._reworded(self._split(blocks)[0])

    def left_off(self, statement: Sequence[Block]) -> list[Block]:
        """What is hidden from the statement. The key shows it."""
        return self._reworded(self._split(statement)[1])

    def step(self, step: Step) -> Step:
        hints = tuple(map(self._hint, step.hints))
        return replace(step, prompt=self._prompt(step), hints=hints)

    def asked(self, asked: Asked, left_off: Working) -> Asked:
        """`left_off` makes the blocks that go before its working."""
        working, scene, pictures = asked.working, asked.scene, asked.pictures

        def worked() -> list[Block]:
            return [*left_off(), *self._reworded(working() if working else [])]

        return replace(
            asked,
            step=self.step(asked.step),
            listed_mistakes=lambda: {self._mistake(m): v for m, v in asked.mistakes.items()},
            working=worked,
            scene=(lambda: self._reworded(scene())) if scene else None,
            pictures=(lambda: self._renamed(pictures())) if pictures else None,
        )

    @cached_property
    def _symbols(self) -> dict[str, str]:
        return {symbol_name(old): new for old, new in self.wording.symbols.items()}

    @cached_property
    def _hidden(self) -> list[Phrase]:
        return list(map(Phrase, self.wording.hide))

    @cached_property
    def _replaced(self) -> list[tuple[Phrase, Text]]:
        return [(Phrase(old), as_text(new)) for old, new in self.wording.replace.items()]

    def _split(self, blocks: Sequence[Block]) -> tuple[list[Block], list[Block]]:
        """Into what the sheet shows and what it hides."""
        hidden: list[Block] = []

        def hide(piece: Text | Formula) -> Text | Formula:
            if isinstance(piece, Formula) and self.wording.hide_formulas:
                hidden.append(piece)
                return Text(())
            text = as_paragraph(piece)
            for phrase in self._hidden:
                text, taken = phrase.replaced(text)
                hidden.extend(taken)
            return _like(piece, text)

        return _without_empty([_each_paragraph(block, hide) for block in blocks]), hidden

    def _reworded(self, blocks: Sequence[Block]) -> list[Block]:
        worded = [_each_paragraph(block, self._paragraph) for block in blocks]
        return with_images(self._renamed(_without_empty(worded)), self.images)

    def _paragraph(self, piece: Text | Formula) -> Text | Formula:
        text = as_paragraph(piece)
        for phrase, new in self._replaced:
            text, _ = phrase.replaced(text, new)
        return _like(piece, text)

    def _renamed(self, whole: Value) -> Value:
        """Renames the symbols in formulas, except in those that the instructor wrote."""
        theirs = {id(each) for _, new in self._replaced for each in every(new, Formula)}

        def rename(formula: Formula) -> Formula:
            is_theirs = id(formula) in theirs
            return formula if is_theirs else Formula(renamed(formula.latex, self._symbols))

        return changed(whole, Formula, rename) if self._symbols else whole

    def _prompt(self, step: Step) -> Text:
        if own := self.wording.prompts.get(step.name):
            # The marking still expects this precision, so the student must still be told.
            precision = [f" Give {step.precision(0)}."] * bool(
                step.has_own_precision and step.slack
            )
            return Text((*as_text(own).spans, *precision))
        prompt = step.prompt
        for phrase in self._hidden:
            prompt, _ = phrase.replaced(prompt)
        prompt = _without_method(prompt) if self.wording.hide_formulas else prompt
        return self._renamed(as_paragraph(self._paragraph(prompt)))

    def _hint(self, hint: str) -> str:
        if isinstance(hint, Prose):
            return Prose(self._reworded(hint.blocks))
        parts = enumerate(hint.split("$"))
        return "$".join(renamed(part, self._symbols) if at % 2 else part for at, part in parts)

    def _mistake(self, mistake: Mistake) -> Mistake:
        told = mistake.explanation
        if isinstance(told, Prose):
            return replace(mistake, explanation=Prose(self._renamed(told.blocks)))
        return replace(mistake, explanation=renamed_in_words(told, self._symbols))


def as_paragraph(piece: Text | Formula) -> Text:
    return Text((piece,)) if isinstance(piece, Formula) else piece


def _like(piece: Text | Formula, text: Text) -> Text | Formula:
    """A displayed formula stays displayed, unless words have taken its place."""
    match piece, text.spans:
        case Formula(), (Formula() as only,):
            return only
    return text


def _each_paragraph(block: Block, change: Callable[[Any], Text | Formula]) -> Block:
    """Changes each paragraph and displayed formula. A matrix's name is left alone."""
    match block:
        case Formula():
            return change(block)
        case Beside(blocks):
            return Beside(_without_empty([_each_paragraph(each, change) for each in blocks]))
    return changed(block, Text, change)


def _without_empty(blocks: Sequence[Block]) -> list[Block]:
    def is_empty(block: Block) -> bool:
        return block == Text(()) or (isinstance(block, Lines) and all(map(is_empty, block.lines)))

    return [block for block in blocks if not is_empty(block)]


def _without_method(prompt: Text) -> Text:
    """ "The scores, $S = QK^T$." keeps only $S$, and "The scaled scores, $S / 2$." no formula."""
    spans = list(prompt.spans)
    for at, span in enumerate(prompt.spans):
        if isinstance(span, Formula) and (method := _method_in(span.latex)):
            before = spans[at - 1] if at else ""
            if name := span.latex.removesuffix(method):
                spans[at] = Formula(name)
            elif isinstance(before, str) and before.endswith((", ", ": ")):
                spans[at - 1 : at + 1] = before[:-2], ""
    return Text(tuple(filter(None, spans)))


def _method_in(latex: str) -> str:
    """The end of a formula that says how to find a value. In $t = 3$ there is none."""
    left, equals, right = latex.partition(" = ")
    if not equals:
        return "" if _NAME.fullmatch(latex) else latex
    if re.fullmatch(r"[-\d.]+", right):
        return ""
    return equals + right if _NAME.fullmatch(left) or len(left) < len(right) else latex


class Presenting(Ask):
    """Passes each step on to `inner`, in the instructor's words."""

    def __init__(self, inner: Ask, presentation: Presentation, statement: Working) -> None:
        super().__init__()
        self.inner, self.presentation, self.statement = inner, presentation, statement
        self.is_first = True

    def on_the_way(self, numbers: Value) -> Value:
        return self.inner.on_the_way(numbers)

    def put(self, asked: Asked) -> Any:
        left_off, self.is_first = self._left_off if self.is_first else list, False
        return self.inner.put(self.presentation.asked(asked, left_off))

    def _left_off(self) -> list[Block]:
        hidden = self.presentation.left_off(self.statement())
        return [Quote([say("To recall:"), *hidden])] if hidden else []
