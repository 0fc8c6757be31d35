"""Turns what can go wrong into a clear line and an exit code."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from click.exceptions import Exit, NoArgsIsHelpError

from cardforge.model.errors import CardforgeError
from cardforge.terminal.safe import one_line, safe_streams

INTERRUPTED = 130


@contextmanager
def reported_in_one_line() -> Iterator[None]:
    try:
        with safe_streams():
            yield
    except NoArgsIsHelpError:
        raise
    except CardforgeError as error:
        raise _failure(*error.with_advice(), exit_code=error.exit_code) from None
    except click.UsageError as error:
        hint = f" (see `{error.ctx.command_path} --help`)" if error.ctx else ""
        raise _failure(" ".join(error.format_message().split()) + hint) from None
    except BrokenPipeError:
        raise Exit(0) from None
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise _failure(f"{place}{error.strerror or error}") from None
    except MemoryError:
        raise _failure("out of memory; close other programs, or use a smaller file") from None
    except (KeyboardInterrupt, click.Abort):
        click.echo("\nStopped.", err=True)
        raise Exit(INTERRUPTED) from None


def _failure(*lines: str, exit_code: int = CardforgeError.exit_code) -> Exit:
    click.echo("\n".join(f"error: {one_line(line)}" for line in lines), err=True)
    return Exit(exit_code)
