"""What `doctor` prints: a line for each check."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

from bot.errors import UserError


class Report:
    """Prints each finding as it is made, and counts the faults."""

    def __init__(self) -> None:
        self.faults = 0

    def say(self, subject: str, text: str, verdict: str = "ok") -> None:
        self.faults += verdict == "FAULT"
        first, _, rest = text.partition("\n")
        print(f"{verdict:6}{subject}: {first}", flush=True)
        if rest:
            print(textwrap.indent(rest, " " * 6), flush=True)

    @contextmanager
    def checking(self, subject: str) -> Iterator[None]:
        """Report a UserError as a fault, and go on to the next check."""
        try:
            yield
        except UserError as error:
            self.say(subject, str(error), "FAULT")
