"""Draws the term's pictures from the demo, in Chromium. Usage: python docs/pictures/term/draw.py"""

import csv
import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
STEPMARK = (sys.executable, "-m", "stepmark")


def save(page, name: str, width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    ImageOps.expand(picture, 1, "silver").quantize(64).save(HERE / name, optimize=True)


def draw(sign_in: str, link: str) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(link)
        save(page, "student.png", 760, 582)
        page.goto(sign_in)
        page.get_by_role("link", name="Gradebook").click()
        page.wait_for_selector("table")
        save(page, "gradebook.png", 1060, 506)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*STEPMARK, "demo", folder, "--term"], check=True)
        serving = [*STEPMARK, "serve", folder, "--port", "0"]
        with subprocess.Popen(serving, stdout=subprocess.PIPE, text=True) as server:
            try:
                sign_in = next(line for line in server.stdout if "/sign-in/" in line).split()[1]
                table = Path(folder, "links.csv").read_text("utf-8-sig").splitlines()
                draw(sign_in, next(csv.DictReader(table))["link"])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
