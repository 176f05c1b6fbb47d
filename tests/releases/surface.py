"""All that a program can be written against: `python -m tests.releases.surface` lists it."""

import inspect

import click

import stepmark
from exercises.catalogue import find_kind
from stepmark.cli.main import main


def python_names():
    for name in stepmark.__all__:
        thing = getattr(stepmark, name)
        yield from _callable(name, thing)
        members = vars(thing).items() if inspect.isclass(thing) else ()
        for member, value in members:
            if not member.startswith("_") and not member.startswith("model_"):
                yield from _callable(f"{name}.{member}", value)


def _callable(name, thing):
    yield f"python {name}"
    if inspect.isfunction(thing) or (inspect.isclass(thing) and "__init__" in vars(thing)):
        for at, parameter in enumerate(inspect.signature(thing).parameters):
            if not parameter.startswith("_") and parameter != "self":
                yield f"python {name} argument {at} {parameter}"


def commands(command=main, name="stepmark"):
    yield f"command {name}"
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            yield from (f"command {name} {flag}" for flag in parameter.opts)
    for word, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {word}")


def kinds():
    for name in stepmark.kinds():
        kind = find_kind(name)
        yield from (f"kind {name} option {field}" for field in kind.options.model_fields)
        yield from (f"kind {name} given {field}" for field in kind.givens.model_fields)


def routes():
    from stepmark.web.app import create_app

    paths = create_app(None).openapi()["paths"]
    for path in filter(is_public, sorted(paths)):
        yield from (f"route {method.upper()} {path}" for method in paths[path])


def is_public(path):
    """The staff pages' inner routes serve only their own scripts."""
    return not path.startswith("/staff/") or path.endswith(".csv")


def surface():
    return [*python_names(), *commands(), *kinds(), *routes()]


if __name__ == "__main__":
    print("\n".join(surface()))
