"""The private preview of an upload: a question, or the words as they were read, and its buttons."""

from collections.abc import Sequence

import discord

from bot.engine.cells import Cell
from bot.features.lists.correction_views import menus
from bot.features.lists.drafts import Draft
from bot.features.lists.languages import language_name
from bot.features.lists.offered_meanings import MeaningOffer
from bot.features.lists.previews import Preview, cells_to_show, difference
from bot.features.lists.views import entry_lines, list_embed, name_and_size, options_line
from bot.importers import Choices, LineWarning, Question, Reading, Role
from bot.ui import actions
from bot.ui.text import bold, clip, fit, plain
from bot.wording.english import count

_ROOM_FOR_A_FIELD = 700  # so that all of them stay within an embed's 6,000 characters
_SHOWN = 5
_LONGEST_BUTTON = 34  # what a phone shows of a label


def preview_embed(preview: Preview) -> discord.Embed:
    """Show a reading's first question or, if it has none, what would be saved. Call it in a thread."""
    plan, reading = preview.plan, preview.reading
    if reading.questions:
        return _question_embed(plan.name, reading.questions[0])
    about = [plain(reading.description, 200), options_line(plan.options)]
    if units := list(dict.fromkeys(unit for entry in reading.entries for unit in entry.units)):
        about.append(f"**{count(len(units), 'unit')}:** {_first_of(units)}")
        if in_none := sum(not entry.units for entry in reading.entries):
            about.append(f"In no unit: {count(in_none, 'word')}")
    embed = list_embed(name_and_size(plan.name, len(reading.entries)), "\n".join(about))
    cells = [] if plan.options.as_written else cells_to_show(reading.entries, plan.options.language)
    own_copy = "Saving makes this server's own copy, which takes its place here."
    fields = {
        "First words": [entry_lines(reading.entries[:_SHOWN], 600)],
        "What is scrambled": list(map(_cell_line, cells)),
        "Meanings": _offer_lines(plan.offer, is_taken=plan.adds_meanings) if plan.offer else [],
        "Not used": _unused_lines(reading, set(units)),
        "Replaces the saved list": _change_lines(preview),
        "A built-in list has this name": [own_copy] if plan.hides_builtin else [],
        count(len(reading.warnings), "warning"): list(map(_warning_line, reading.grouped_warnings())),
    }
    for name, lines in fields.items():
        if lines:
            embed.add_field(name=name, value=fit(lines, _ROOM_FOR_A_FIELD), inline=False)
    return embed.set_footer(text="Not saved yet. Correct or save it below.")


def _question_embed(name: str, question: Question) -> discord.Embed:
    embed = list_embed(plain(name, 110), bold(question.message))
    for number, answer in enumerate(question.answers, 1):
        sample = "\n".join(plain(each, 100) for each in answer.sample.split(" · ", 2)) or "…"
        embed.add_field(name=f"{number}: {plain(answer.label, 80)}", value=sample, inline=False)
    return embed.set_footer(text="Not saved yet. Choose one below.")


def _cell_line(cell: Cell) -> str:
    first, *others = cell.answers
    also = f" · also {plain(', '.join(others), 50)}" if others else ""
    return f"{plain(cell.text, 50)} → {bold(first, 50)}{also}"


def _offer_lines(offer: MeaningOffer, *, is_taken: bool) -> list[str]:
    bare, left = f"No meaning: {count(offer.bare, 'word')}.", offer.bare - offer.found
    if offer.needs_language:
        return [f"{bare} If these words are English, choose that as their language below to be offered some."]
    if not offer.found:
        return [bare]
    if not is_taken:
        rest = f", which would leave {left:,} without" if left else ""
        examples = entry_lines(offer.first_found, 300)
        return [f"{bare} The built-in lists have one for {offer.found:,}{rest}.", examples]
    return [
        f"Added {count(offer.found, 'meaning')}. "
        + (f"Still no meaning: {count(left, 'word')}." if left else "Every word now has one."),
        "They are model-written, and give one sense of each word. Read them in `/wordlist show` after saving.",
    ]


def _first_of(names: Sequence[str]) -> str:
    shown = ", ".join(plain(name, 28) for name in names[:_SHOWN])
    return f"{shown}, …" if len(names) > _SHOWN else shown


def _unused_lines(reading: Reading, units: set[str]) -> list[str]:
    """Name all that the file has and the list will not, but for the lines that have a warning of their own."""
    columns = reading.columns if reading.column_of(Role.WORD) is not None else ()
    warned = {each.line for each in reading.warnings}
    lines = [
        each.text.strip("#*: ") for each in reading.left_out if not each.kept and each.place[1] not in warned
    ]
    unused = {
        "Columns": [each.label for each in columns if each.role is Role.UNUSED and each.sample],
        "Sheets or tables": [each.name for each in reading.parts if not each.is_read],
        "Lines": [text for text in lines if text not in units],
        "I cannot read": list(reading.unread),
    }
    return [f"{kind}: {_first_of(names)}" for kind, names in unused.items() if names]


def _warning_line(group: Sequence[LineWarning]) -> str:
    line = f"Line {group[0].line}: {plain(group[0].message, 250)}"
    return f"{line} *And {len(group) - 1:,} more like it.*" if len(group) > 1 else line


def _change_lines(preview: Preview) -> list[str]:
    if not (old := preview.old):
        return []
    kinds = zip(("added", "removed", "changed"), difference(old, preview.reading.entries), strict=True)
    lines = [
        f"{len(some):,} {verb}: {_first_of([each.word for each in some])}" for verb, some in kinds if some
    ]
    lines = lines or ["No word changes."]
    if old.language != preview.plan.options.language:
        lines.append(f"Its language was {plain(language_name(old.language))}.")
    return lines


def preview_view(draft: Draft, opened: str | None = None) -> discord.ui.View | None:
    """Lay out the answers to a draft's question or, if it has none, its menus. `opened` names a further menu."""
    if not (question := draft.question):
        return actions.view(*([menu] for menu in menus(draft, opened)), _buttons(draft))
    labels = [f"{number}: {answer.label}" for number, answer in enumerate(question.answers, 1)]
    *answers, other = (
        actions.button(clip(label, _LONGEST_BUTTON), "draft_answer", draft.id, hash(draft.choices), index)
        for index, label in enumerate([*labels, "Something else"])
    )
    for answer in answers:
        answer.style = discord.ButtonStyle.primary
    return actions.view(answers, [other, *_buttons(draft)])


def _buttons(draft: Draft) -> list[actions.Button]:
    buttons = [actions.button("Cancel", "draft_cancel", draft.id)]
    if (plan := draft.plan) and not draft.question:
        buttons.insert(0, actions.button("Save", "draft_save", draft.id, style=discord.ButtonStyle.success))
        if plan.adds_meanings:
            buttons.append(actions.button("Remove added meanings", "draft_fill", draft.id, 0))
        elif plan.offer and plan.offer.found:
            buttons.append(
                actions.button(f"Add {count(plan.offer.found, 'meaning')}", "draft_fill", draft.id, 1)
            )
        if len(draft.outline.warnings) > 1:
            buttons.append(actions.button("All warnings", "draft_warnings", draft.id))
    if draft.choices != Choices():
        buttons.append(actions.button("Undo corrections", "draft_undo", draft.id))
    return buttons
