"""The private preview of an upload, with its menus and buttons."""

import discord

from bot.engine.cells import Cell
from bot.features.lists.drafts import Draft
from bot.features.lists.offered_meanings import MeaningOffer
from bot.features.lists.previews import Difference, Preview, UnitSummary
from bot.features.lists.views import entry_lines, list_embed, name_and_size, options_line
from bot.importers import FEWEST_SIDE_BY_SIDE, NO_COLUMN, Choices, encoding_options
from bot.ui import actions
from bot.ui.text import bold, clip, length, plain
from bot.wording.english import count

EVERY_CELL = "every"
LINE_BELOW = "below"
IN_TWOS = "twos"
ALL_LINES = "all"

_FIELD = 1024


def preview_embeds(draft: Draft) -> list[discord.Embed]:
    """The embed that shows how a draft was read. There is none until it can be saved."""
    if not (preview := draft.preview):
        return []
    embed = list_embed(
        name_and_size(preview.name, preview.size),
        f"{plain(preview.description)}\n{options_line(preview.options)}",
    )
    embed.add_field(name="First words", value=entry_lines(preview.first_entries, 600), inline=False)
    if preview.first_cells:
        embed.add_field(
            name="What is scrambled", value="\n".join(map(_cell_line, preview.first_cells)), inline=False
        )
    if preview.offer:
        lines = _offer_lines(preview.offer, is_taken=preview.adds_meanings)
        embed.add_field(name="Meanings", value="\n".join(lines), inline=False)
    if preview.units.count:
        embed.add_field(
            name=count(preview.units.count, "unit"), value=_unit_line(preview.units), inline=False
        )
    if preview.difference:
        embed.add_field(name="Replaces the saved list", value=_changes(preview.difference), inline=False)
    if preview.hides_builtin:
        note = "Saving makes this server's own copy, which takes its place here."
        embed.add_field(name="A built-in list has this name", value=note, inline=False)
    if preview.warning_count:
        lines = _warning_lines(preview)
        embed.add_field(name=count(preview.warning_count, "warning"), value="\n".join(lines), inline=False)
    return [embed.set_footer(text="Not saved yet. Correct or save it below.")]


def _cell_line(cell: Cell) -> str:
    first, *others = cell.answers
    also = f" · also {plain(', '.join(others), 50)}" if others else ""
    return f"{plain(cell.text, 50)} → {bold(first, 50)}{also}"


def _offer_lines(offer: MeaningOffer, *, is_taken: bool) -> list[str]:
    bare, left = f"No meaning: {count(offer.bare, 'word')}.", offer.bare - offer.found
    if offer.needs_language:
        return [
            f"{bare} If these words are English, send them again with `language: English` to be offered some."
        ]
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


def _unit_line(units: UnitSummary) -> str:
    names = [f"{bold(name, 26)}: {count(size, 'word')}" for name, size in units.first]
    if units.count > len(units.first):
        names.append("…")
    in_none = f"\nIn no unit: {count(units.words_in_none, 'word')}" if units.words_in_none else ""
    return " · ".join(names) + in_none


def _warning_lines(preview: Preview) -> list[str]:
    """The first warnings, as many as fit in a field."""
    lines = [f"Line {each.line}: {plain(each.message, 250)}" for each in preview.first_warnings]
    while length("\n".join(lines)) > _FIELD:
        lines.pop()
    return lines


def _changes(difference: Difference) -> str:
    kinds = {"added": difference.added, "removed": difference.removed, "changed": difference.changed}
    lines = []
    for verb, some in kinds.items():
        words = [plain(word, 28) for word in some.first]
        if some.count > len(some.first):
            words.append("…")
        if words:
            lines.append(f"{some.count:,} {verb}: {', '.join(words)}")
    return "\n".join(lines) or "No word changes."


def preview_view(draft: Draft) -> discord.ui.View | None:
    """The menus that correct a draft, and its buttons."""
    # A message holds five rows. Only a text file has an encoding, and it never has parts.
    menus = (
        _word_menu(draft),
        _meaning_menu(draft),
        _parts_menu(draft) or _encoding_menu(draft),
        _keep_menu(draft),
    )
    return actions.view(*([menu] for menu in menus if menu), _buttons(draft, draft.preview))


def _buttons(draft: Draft, preview: Preview | None) -> list[actions.Button]:
    buttons = [actions.button("Cancel", "draft_cancel", draft.id)]
    if preview:
        buttons.insert(0, actions.button("Save", "draft_save", draft.id, style=discord.ButtonStyle.success))
        if preview.adds_meanings:
            buttons.append(actions.button("Remove added meanings", "draft_fill", draft.id, 0))
        elif preview.offer and preview.offer.found:
            label = f"Add {count(preview.offer.found, 'meaning')}"
            buttons.append(actions.button(label, "draft_fill", draft.id, 1))
        if preview.warning_count > len(_warning_lines(preview)):
            buttons.append(actions.button("All warnings", "draft_warnings", draft.id))
    if draft.choices != Choices():
        buttons.append(actions.button("Undo corrections", "draft_undo", draft.id))
    return buttons


def _columns(draft: Draft, role: str) -> dict[str, str]:
    return {
        str(column): f"{role}: column {column + 1}" + (f" ({clip(label, 40)})" if label else "")
        for column, label in enumerate(draft.menus.columns)
    }


def _word_menu(draft: Draft) -> actions.Menu | None:
    menus = draft.menus
    if len(menus.columns) < 2 and (menus.word_column is not None or not draft.preview):
        return None
    current = str(menus.word_column)
    options = _columns(draft, "Words") if len(menus.columns) > 1 else {"0": "Words: each whole line"}
    return _menu(draft, "draft_word", "Choose the word column", options, current)


def _meaning_menu(draft: Draft) -> actions.Menu:
    menus = draft.menus
    options = (
        _columns(draft, "Meanings")
        if len(menus.columns) > 1
        else {LINE_BELOW: "Meanings: on the line below each word"}
    )
    if len(menus.columns) >= FEWEST_SIDE_BY_SIDE:
        options[IN_TWOS] = "Lists side by side: word, meaning, word, meaning"
    options |= {str(NO_COLUMN): "No meanings", EVERY_CELL: "Words only: every cell is a word"}
    current = str(NO_COLUMN if menus.meaning_column is None else menus.meaning_column)
    if menus.word_column is None and menus.meaning_column is None:
        current = EVERY_CELL
    return _menu(draft, "draft_meaning", "Choose the meaning column", options, current)


def _encoding_menu(draft: Draft) -> actions.Menu | None:
    if draft.pasted or not draft.menus.encoding:
        return None
    options = {key: f"Encoding: {name}" for key, name in encoding_options(draft.menus.encoding).items()}
    return _menu(draft, "draft_encoding", "Choose the encoding", options, draft.menus.encoding)


def _parts_menu(draft: Draft) -> actions.Menu | None:
    options = [
        discord.SelectOption(label=f"Read: {clip(part.name, 60)}", value=str(index), default=part.is_read)
        for index, part in enumerate(draft.menus.parts)
    ]
    return _several(draft, "draft_parts", "Choose what to read", options, least=1)


def _keep_menu(draft: Draft) -> actions.Menu | None:
    menus, keeps_all = draft.menus, draft.choices.keep_all_lines
    is_cut = menus.left_out_count > len(menus.left_out)
    options = [
        discord.SelectOption(
            label=f"Keep line {line.place[1]}: {clip(line.text, 60)}",
            value="{}.{}".format(*line.place),
            default=line.kept and not keeps_all,
        )
        for line in menus.left_out
    ]
    if is_cut or keeps_all:
        label = f"Keep all {count(menus.left_out_count, 'line')}"
        options.insert(0, discord.SelectOption(label=label, value=ALL_LINES, default=keeps_all))
    prompt = f"Keep a title or heading as a word ({menus.left_out_count:,} left out)"
    return _several(draft, "draft_keep", prompt, options, least=0)


def _several(
    draft: Draft, action: str, prompt: str, options: list[discord.SelectOption], least: int
) -> actions.Menu | None:
    if not options:
        return None
    return actions.menu(prompt, action, draft.id, options=options, min_values=least, max_values=len(options))


def _menu(draft: Draft, action: str, prompt: str, options: dict[str, str], current: str) -> actions.Menu:
    return actions.menu(
        prompt,
        action,
        draft.id,
        options=[
            discord.SelectOption(label=label, value=value, default=bool(draft.preview) and value == current)
            for value, label in options.items()
        ],
    )
