"""Private. Errors that are for a user to read, kept apart from the program's own."""


class UserError(Exception):
    """Its message names the cause and the way out. It is plain text: whoever shows it escapes it.

    One that a student can meet is given a `Phrase`, and so is in its reader's language. The engine's carry only
    a reason and its facts, so show any error with `bot.wording.errors.explain`.
    """

    exit_code = 1
