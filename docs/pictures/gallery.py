"""Draws docs/reference/gallery.md from real sheets. Usage: python -m docs.pictures.gallery"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

from exercises.catalogue import find_kind, kinds_by_topic

HERE = Path(__file__).parent
OPENING = """# Gallery

One easy problem of each kind, as its first page prints. [Kinds](kinds.md) has the options
that they share, and [examples/](../../examples) has whole exams.
"""


def body_of(page: pypdfium2.PdfPage) -> Image.Image:
    """Without the page's head and foot, or the space for rough work."""
    rough = page.get_textpage().search("Rough work").get_next()
    floor = page.get_textpage().get_charbox(rough[0])[3] + 10 if rough else 46
    picture = page.render(1.3, crop=(44, floor, 44, 72), grayscale=True).to_pil()
    return ImageOps.expand(picture.crop(ImageOps.invert(picture).getbbox()), 12, "white")


if __name__ == "__main__":
    topic_of = {name: topic for topic, names in kinds_by_topic().items() for name in names}
    kinds = list(map(find_kind, topic_of))
    questions = (
        f'[[question]]\nkind = "{k.name}"\ndifficulty = "easy"\npoints = 5\n' for k in kinds
    )
    (HERE / "gallery").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        exam = Path(folder, "exam.toml")
        exam.write_text('title = "Gallery"\nseed = "the gallery of kinds"\n' + "".join(questions))
        words = ["build", exam, "--variants", "1", "--no-keys", "--out", folder]
        subprocess.run([sys.executable, "-m", "stepmark", *words], check=True)
        pages = list(pypdfium2.PdfDocument(Path(folder, "handout", "001.pdf").read_bytes()))
    sections = [OPENING]
    for number, kind in enumerate(kinds, 1):
        heading = f"Question {number} "
        page = next(page for page in pages[1:] if heading in page.get_textpage().get_text_range())
        body_of(page).quantize(16).save(HERE / "gallery" / f"{kind.name}.png", optimize=True)
        if (topic := f"## {topic_of[kind.name]}\n") not in sections:
            sections.append(topic)
        sections.append(
            f"### [{kind.name}](kinds/{kind.name}.md)\n\n"
            f"{kind.title}. Textbooks' words: {', '.join(kind.keywords)}.\n\n"
            f"![{kind.summary}](../pictures/gallery/{kind.name}.png)\n"
        )
    (HERE.parent / "reference" / "gallery.md").write_text("\n".join(sections))
