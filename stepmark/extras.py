"""Commands that need more than the plain install."""

from importlib.util import find_spec

from exercises.errors import InputError

_MODULES = {
    "web": ("fastapi", "PIL", "uvicorn"),
    "lti": ("pylti1p3",),
    "postgres": ("psycopg",),
    "scan": ("cv2", "onnxruntime", "pi_heif", "rapidocr"),
}


def require_extra(name: str) -> None:
    if not all(map(find_spec, _MODULES[name])):
        raise InputError(
            f"This needs stepmark's `{name}` extra. In your clone of stepmark, run "
            f'`pipx install --force ".[{name}]"`, or the same with `uv tool` or pip.'
        )
