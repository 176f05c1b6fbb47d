"""The `stepmark` command."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from exercises.errors import InputError
from stepmark.cli import (
    audit,
    class_list,
    conflicts,
    decisions,
    drill,
    exams,
    export,
    lateness,
    mail,
    preview,
    problems,
    question_import,
    records,
    scan,
    serve,
)
from stepmark.cli.output import INTERRUPTED, file_fault, warn

NOTHING_DONE = 2


def _hasten_the_start() -> None:
    # Our matrices are tiny, and idle BLAS threads spin. This must precede NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Most objects are made by imports and live to the end, so collecting them is time lost.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


class Commands(click.Group):
    """Turns every fault that a user can cause into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        # A console with a narrow encoding should show a stand-in, not stop the command.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        _hasten_the_start()
        try:
            return super().invoke(ctx)
        except InputError as error:
            warn(f"Error: {error}")
        except click.ClickException as error:
            # It may repeat a file's name.
            error.show(usage := io.StringIO())
            warn(usage.getvalue().rstrip())
            raise SystemExit(error.exit_code) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            warn(f"Error: {file_fault(error)}, and run the command again.")
        except KeyboardInterrupt:
            warn("Stopped. Nothing is lost: run the same command again to finish.")
            raise SystemExit(INTERRUPTED) from None
        except Exception as error:
            from stepmark.own_kinds import own_fault

            if not (fault := own_fault(error)):
                raise
            warn(f"Error: {fault}")
        raise SystemExit(NOTHING_DONE)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stepmark")
def main() -> None:
    """Exams for NLP courses: one fair variant per student, marked step by step.

    Try `stepmark demo`, then `stepmark init` for an exam of your own. Students: `stepmark drill`.

    The exit status is 0 if all was done, 1 if some input was set aside, and 2 if nothing was done.
    """


for command in (
    exams.demo,
    problems.kinds,
    problems.show,
    exams.init,
    question_import.import_questions,
    preview.preview,
    audit.audit,
    exams.build,
    exams.check,
    exams.grade,
    scan.scan,
    decisions.assign,
    class_list.rename,
    class_list.remove,
    decisions.attendance,
    decisions.review,
    conflicts.choose,
    decisions.override,
    lateness.waive,
    decisions.release,
    decisions.regrade,
    export.export,
    serve.serve,
    serve.push,
    serve.pull,
    mail.mail,
    records.backup,
    records.restore,
    records.records,
    records.erase,
    drill.drill,
):
    main.add_command(command)
