"""The limits on a file, and the error that refuses one."""

from bot.errors import UserError

MAX_BYTES = 10 * 1024 * 1024
MAX_UPLOAD_BYTES = 20 * 1024 * 1024  # a workbook, document or package, which may be mostly media
MAX_ENTRIES = 120_000
MAX_ROWS = 250_000
MAX_CELLS = 2_000_000
MAX_TEXT_RUNS = 1_000_000  # in a Word document
MAX_UNPACKED_BYTES = 100 * 1024 * 1024
# A spreadsheet can save all its 1,048,576 rows as empty lines.
MAX_LINES = 1_100_000
# In characters. Longer text is cut.
MAX_MEANING = 500
MAX_UNIT_NAME = 80
# Further units are left out.
MAX_UNITS = 20_000
MAX_UNITS_A_WORD = 50

_EXAMPLE = "A good file looks like this:\nopulence,great wealth\nfrugal,careful with money"


def bad_file(cause: str) -> UserError:
    """Make the error for a file that cannot be read: its cause, and an example of a good one."""
    return UserError(f"{cause}\n{_EXAMPLE}")


def refuse_size(size: int, limit: int = MAX_UPLOAD_BYTES) -> None:
    """Refuse a file of this many bytes if it is too big, so that it need not be downloaded."""
    if size > limit:
        raise bad_file(
            f"This file is too big: the limit is {MAX_BYTES >> 20} MB, or {MAX_UPLOAD_BYTES >> 20} MB for a "
            "workbook, document or Anki package. Save it without sound and pictures, or split it."
        )


def refuse_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES >> 20
        raise bad_file(f"This file is too big when unpacked: the limit is {limit} MB. Save the list as CSV.")


def oversized_container() -> UserError:
    return bad_file(
        f"This file is too big: the limit is {MAX_CELLS:,} cells, counting the empty ones in between, and "
        f"{MAX_UNPACKED_BYTES >> 20} MB when unpacked. Copy the words to a new spreadsheet, and send that."
    )


def refuse_words(count: int, *, unread: bool = False) -> None:
    """Refuse too many words. `unread` ones may yet prove to be repeats or headings, so get the limit of rows."""
    if not unread or count > MAX_ROWS:
        refuse_count(count, MAX_ENTRIES, "words")


def refuse_count(count: int, limit: int, things: str) -> None:
    """Refuse a file that has more than `limit` of these things."""
    if count > limit:
        raise bad_file(
            f"This file has too many {things}: the limit is {limit:,}. Split it into smaller lists."
        )
