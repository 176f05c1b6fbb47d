"""The size of the base install.

    python -m benchmarks.install_size [CLONE]

It builds the wheel of this clone or of another, and installs it with pip into an empty virtual
environment. It adds up the bytes of every file that pip added. A megabyte is a million bytes.
It needs the package index.
"""

import subprocess
import sys
import venv
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

SHOWN = 10


def megabytes(files) -> tuple[float, float]:
    """With the bytecode that pip compiles, and without it, which is how uv installs."""
    sizes = [(file.suffix, file.locate().stat().st_size / 1e6) for file in files]
    return sum(size for _, size in sizes), sum(size for end, size in sizes if end != ".pyc")


def main(clone: Path) -> None:
    with TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        site = [str(next(Path(folder).rglob("site-packages")))]
        already_there = {package.name for package in distributions(path=site)}
        python = Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python")
        # -I keeps pip from counting what is on PYTHONPATH, or from putting bytecode elsewhere.
        pip = [python, "-I", "-m", "pip", "--quiet"]
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, clone], check=True)
        subprocess.run([*pip, "install", *Path(folder).glob("*.whl")], check=True)
        sizes = {
            f"{package.name} {package.version}": megabytes(package.files)
            for package in distributions(path=site)
            if package.name not in already_there
        }
    rows = sorted(sizes.items(), key=lambda row: row[1], reverse=True)[:SHOWN]
    rows.append((f"All {len(sizes)} packages", tuple(map(sum, zip(*sizes.values(), strict=True)))))
    print(f"{'MB':24}{'with bytecode':>14}{'without':>9}")
    for name, (compiled, bare) in rows:
        print(f"{name:24}{compiled:14.1f}{bare:9.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else Path(__file__).parents[1])
