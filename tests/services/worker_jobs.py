"""Work for the child process, kept apart so that the child need not import pytest."""

import os
import time

from bot.errors import UserError


class BadRow(UserError):
    def __init__(self, row):
        super().__init__(f"Row {row} has no word.")
        self.row = row


def refuse_row(row):
    raise BadRow(row)


def refuse_with_an_open_file():
    error = UserError("That file is empty.")
    error.file = open(os.devnull)  # noqa: SIM115
    raise error


def chatter(value, *, function):
    print("from Python")
    os.write(1, b"from native code")
    return value, function


def nap(seconds):
    start = time.time()
    time.sleep(seconds)
    return start, time.time()


def reserve(size):
    return len(bytes(size))


def home_of_bot():
    import bot

    return bot.__file__
