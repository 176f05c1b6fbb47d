"""The command `preview`."""

from contextlib import suppress
from pathlib import Path

import click

from exercises.errors import InputError
from stepmark.cli.output import PATH, say


@click.command()
@click.argument("file", metavar="FILE.toml", type=PATH)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port to serve the page on.  [default: any free one]",
)
@click.option(
    "--no-browser", is_flag=True, help="Print the page's address, and do not open a browser."
)
def preview(file: Path, port: int, no_browser: bool) -> None:
    """Show a sheet and its key in the browser, redrawn whenever you save.

    FILE is an exam or a question of your own. Nothing is issued, and no file is written.
    """
    import webbrowser
    from threading import Thread

    from stepmark.jobs.preview.server import PreviewServer

    if not file.is_file():
        raise InputError(f"{file}: there is no such file. Give an exam's or a question's.")
    try:
        server = PreviewServer(file, port)
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({error.strerror}). Leave out --port."
        ) from None
    with server, suppress(KeyboardInterrupt):
        say(f"Showing {file} at {server.address}")
        say("Save the file to redraw it. Ctrl+C stops.")
        if not no_browser:  # Some browsers return only when they are closed.
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
