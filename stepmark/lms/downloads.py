"""An LMS's bulk download: telling the students' files from the LMS's own."""

import re
from collections.abc import Iterable, Iterator

from exercises.errors import InputError
from stepmark.files.file_tree import Gathered
from stepmark.files.text import LARGEST_TABLE, LARGEST_TEXT, decoded
from stepmark.lms.gradescope_index import INDEX_NAME, read_index
from stepmark.lms.origins import is_blackboard_receipt, origin_of

_TYPED_ANSWER = re.compile(r"(?:^|>)\s*[\w-]+\.[A-Za-z]\w*\s*[:=](?!//)", re.MULTILINE)


def students_files(
    gathered: Iterable[Gathered | InputError],
) -> Iterator[tuple[Gathered, str] | InputError]:
    """The students' own files.

    Each comes with when and by whom Gradescope says it was sent, or "".
    """
    found = list(gathered)
    yield from (each for each in found if isinstance(each, InputError))
    files = [each for each in found if isinstance(each, Gathered)]
    origins = [origin_of(file.place) for file in files]
    downloads = {(origin.system, origin.download) for origin in origins}
    sendings, theirs = dict[str, str](), []
    for file in files:
        path = file.place.replace("\\", "/")
        folder = path.rpartition("/")[0]
        try:
            if file.name == INDEX_NAME and ("Gradescope", folder) in downloads:
                index = read_index(decoded(file.read(LARGEST_TABLE), file.place), file.place)
                sendings |= {f"{folder}/{name}": words for name, words in index.items()}
            elif is_blackboard_receipt(file.name):
                _require_no_answers(file)
            elif not (file.name.lower() == "index.html" and ("D2L", folder) in downloads):
                theirs.append((file, path))
        except InputError as error:
            yield error
    for file, path in theirs:
        download = origin_of(file.place).download
        own_folder = path.removeprefix(download).lstrip("/").partition("/")[0]
        yield file, sendings.get(f"{download}/{own_folder}", "")


def _require_no_answers(receipt: Gathered) -> None:
    if _TYPED_ANSWER.search(decoded(receipt.read(LARGEST_TEXT), receipt.place)):
        raise InputError(
            f"{receipt.place}: answers were typed into Blackboard's text box, which is not read. "
            "Copy them into an answer file, and grade that."
        )
