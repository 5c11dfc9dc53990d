"""If one of these fails, run `python -m bot.language.update`, and translate what it leaves empty."""

import re
from functools import cache

import pytest

from bot.language import CATALOGUES
from bot.language.update import TRANSLATED, compiled, forms, messages_in_source, read

pytestmark = pytest.mark.parametrize("language", TRANSLATED)

_in_source = cache(messages_in_source)
_read = cache(read)
_VALUE = re.compile(r"\{[^{}]*\}|[{}]")
_COMMAND = re.compile(r"(?<![\w/])/[a-z]{4,}", re.ASCII)


def messages(catalogue):
    return [each for each in catalogue if each.id]


def test_every_message_in_the_source_is_translated(language):
    catalogue = _read(language)
    assert {(each.context, each.id) for each in messages(catalogue)} == {
        (each.context, each.id) for each in messages(_in_source())
    }
    assert not [each.id for each in messages(catalogue) if each.fuzzy or not all(forms(each.string))]


def test_a_translation_keeps_its_values_commands_and_formatting(language):
    for message in messages(_read(language)):
        english = forms(message.id)[-1]
        translations = forms(message.string)
        for translation in translations:
            # A form for one may spell its number out.
            optional = {"{n}"} if message.pluralizable and translation != translations[-1] else set()
            assert set(_VALUE.findall(translation)) | optional == set(_VALUE.findall(english)) | optional
            assert set(_COMMAND.findall(translation)) == set(_COMMAND.findall(english)), translation
            assert not translation.count("**") % 2 and not translation.count("`") % 2, translation


def test_the_compiled_catalogue_is_up_to_date(language):
    assert (CATALOGUES / f"{language}.mo").read_bytes() == compiled(_read(language))
