from bot.importers import Choices, read_word_list


def read(source, **choices):
    return read_word_list(source.encode() if isinstance(source, str) else source, Choices(**choices))


def brief(reading):
    """The entries as `word=meaning | word`, which keeps tables of cases short."""
    return " | ".join(f"{e.word}={e.meaning}" if e.meaning else e.word for e in reading.entries)


def by_unit(reading):
    """The words as `unit: word word | unit: word`, with `-` for those in no unit."""
    units = {}
    for entry in reading.entries:
        for unit in entry.units or "-":
            units.setdefault(unit, []).append(entry.word)
    return " | ".join(f"{unit}: {' '.join(words)}" for unit, words in units.items())


def warned(reading):
    return [warning.line for warning in reading.warnings]


def raised(reading):
    """The lines that were warned of, and then what was asked about."""
    return [*warned(reading), *(question.doubt.value for question in reading.questions)]
