from bot.importers import Choices, read_word_list


def read(source, **choices):
    return read_word_list(source.encode() if isinstance(source, str) else source, Choices(**choices))


def brief(reading):
    """The entries as `word=meaning | word`, which keeps tables of cases short."""
    return " | ".join(f"{e.word}={e.meaning}" if e.meaning else e.word for e in reading.entries)


def warned(reading):
    return [warning.line for warning in reading.warnings]
