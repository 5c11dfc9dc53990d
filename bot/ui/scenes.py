"""What a game looks like: its message in the channel, and a player's private board."""

from collections import defaultdict
from collections.abc import Callable
from typing import Protocol

import discord
from msgspec import Struct

from bot.engine.board import index_board
from bot.engine.modes import all_modes
from bot.engine.phrases import count
from bot.engine.state import Game, Phase, Round
from bot.engine.wording import farewell
from bot.services.session import Session
from bot.ui import actions, results
from bot.ui.actions import Button, button
from bot.ui.scene import Scene
from bot.ui.text import WORDING, clip, code_block, fit, plain, timestamp

_GREEN = discord.Colour(0x3BA55D)
GREY = discord.Colour(0x80848E)
GOLD = discord.Colour(0xF0B232)
_PHONE_COLUMNS = 26
_MOST_ROWS = 5
_PRIMARY = discord.ButtonStyle.primary


class ModeStyle(Protocol):
    """What a mode's cog adds to the scenes."""

    colour: discord.Colour

    def board_rows(
        self, session: Session, round_: Round, player_id: int, held: int | None
    ) -> list[list[Button]]: ...


class KindStyle(Struct, frozen=True):
    """How one feature's games look different from those of `/scramble start`."""

    ending: Callable[[Session], Scene] | None = None  # what follows the last word's result
    stop_action: str = "stop"  # for the Stop button of a private game
    single_word: bool = False  # no count of words, and no buttons to set the pace


class Scenes:
    """Draws games."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.styles: dict[str, ModeStyle] = {}
        self.kinds: defaultdict[str, KindStyle] = defaultdict(KindStyle)
        # Each makes, from a finished game's id, a button to offer its players.
        self.follow_ups: list[Callable[[int], Button]] = []

    def follow_up_buttons(self, game_id: int) -> list[Button]:
        return [make(game_id) for make in self.follow_ups]

    def public(self, session: Session, game: Game) -> Scene:
        """`game` is the state to show, which may be earlier than the session's."""
        embeds = self._result(game)
        ids = (session.id, game.round.number)
        if game.phase is Phase.OPEN:
            if session.origin.recap:
                embeds.append(discord.Embed(description=results.recap(session.origin.recap), colour=GREY))
            embeds.append(self._puzzle(session, game, game.round.tiles))
            return Scene(
                embeds,
                actions.view(
                    self._player_buttons(session, game, on_board=False),
                    _host_buttons(session, game, self.kinds[session.origin.source]),
                ),
            )
        if game.phase is Phase.LOCKED:
            waiting = f"Word {game.round.number} is closed. Waiting for the other classes…"
            return Scene([discord.Embed(description=waiting, colour=GREY)], None)
        if game.phase is Phase.ASKING:
            yes = button("Yes", "continue", *ids, 1, style=discord.ButtonStyle.success)
            return Scene(embeds, actions.view([yes, button("No", "continue", *ids, 0)]))
        if game.phase is Phase.BREAK:
            return Scene([*embeds, _standings(game)], None)
        if own_ending := self.kinds[session.origin.source].ending:
            ending = own_ending(session)
            return Scene([*embeds, *ending.embeds], ending.view)
        buttons = self.follow_up_buttons(session.id) if game.scores else []
        return Scene([*embeds, _ending(game)], actions.view(buttons))

    def board(self, session: Session, player_id: int, *, note: str = "", held: int | None = None) -> Scene:
        """The word as one player has it, with the help they have had. `held` is a tile they have picked up."""
        game = session.game
        if game.phase is not Phase.OPEN:
            return self.public(session, game)
        round_, play = game.round, game.round.play_of(player_id)
        lines = [*note.splitlines(), *WORDING.clues(game.rules, round_, player_id)]
        if all_modes()[game.rules.mode].has_board:
            how = "tap two letters" if held is None else "now tap another"
            lines.append(f"{count(play.steps, 'step')} so far · {how}")
        puzzle = self._puzzle(session, game, round_.board_of(player_id), list(dict.fromkeys(lines)))
        private_game = session.origin.owner_id is not None
        embeds = self._result(game) if private_game and not round_.plays and held is None else []
        rows = self.styles[game.rules.mode].board_rows(session, round_, player_id, held)
        rows = [*rows, self._player_buttons(session, game, on_board=True)]
        # Five worded buttons wrap untidily on a phone, so the ways out get their own row if one is left.
        if private_game and len(rows) < _MOST_ROWS:
            rows.append([])
        rows[-1] += _ways_out(session, game, self.kinds[session.origin.source])
        return Scene([*embeds, puzzle], actions.view(*rows))

    def board_button(self, session: Session, round_: Round) -> Button:
        return button("My board", "board", session.id, round_.number, style=_PRIMARY)

    def _result(self, game: Game) -> list[discord.Embed]:
        round_ = game.round_numbered(game.announces)
        if round_ is None:
            return []
        mode = all_modes()[game.rules.mode]
        lines = results.word_result(game, round_)
        race_won = round_.solvers and (game.rules.solo or not game.rules.everyone)
        closing = [mode.praise(round_.plays[round_.solvers[0]])] if race_won else []
        if game.phase is Phase.ASKING:
            lines += ["", " ".join([*closing, mode.again])]
        else:
            lines[:0] = closing
        colour = _GREEN if round_.solvers else GREY
        return [discord.Embed(description="\n".join(lines), colour=colour)] if lines else []

    def _puzzle(
        self, session: Session, game: Game, tiles: tuple[str, ...], own: list[str] | None = None
    ) -> discord.Embed:
        """`own` holds the lines for one player's eyes; without it this is the channel's puzzle."""
        rules, round_ = game.rules, game.round
        mode = all_modes()[rules.mode]
        if mode.has_board:
            letters = code_block(index_board(round_.word, tiles, width=_PHONE_COLUMNS))
        else:
            letters = f"# {plain(mode.show(round_, tiles))}"
        status = [self._clock(game)]
        if own is None and rules.everyone:
            status.append(f"{sum(play.answered for play in round_.plays.values())} answered")
        lines = [mode.prompt, letters, *(own or ()), " · ".join(filter(None, status))]
        embed = discord.Embed(
            description=fit(filter(None, lines), 3500), colour=self.styles[mode.name].colour
        )
        if round_.number == 1 and own is None:
            embed.title = mode.banner
        if rules.challenge and own is None:
            embed.set_footer(text=f"Challenge: {mode.challenge}")
        total = f" of {min(rules.rounds, len(session.deck.entries))}" if rules.rounds else ""
        place = [] if self.kinds[session.origin.source].single_word else [f"Word {round_.number}{total}"]
        return embed.set_author(
            name=clip(" · ".join([*place, session.origin.title or session.origin.list_name]), 100)
        )

    def _clock(self, game: Game) -> str:
        if game.paused_at is not None:
            return "⏸️ Paused"
        if not game.rules.seconds:
            return ""
        # Until the puzzle has been delivered its clock has not started.
        started = game.round.opened_at is not None and game.deadline
        return f"⏱️ Ends {timestamp(started or self._now() + game.rules.seconds, 'R')}"

    def _player_buttons(self, session: Session, game: Game, *, on_board: bool) -> list[Button]:
        mode = all_modes()[game.rules.mode]
        ids = (session.id, game.round.number)
        row = [self.board_button(session, game.round)] if mode.has_board and not on_board else []
        if not mode.refuses_guesses(game.rules):
            style = discord.ButtonStyle.secondary if mode.has_board else _PRIMARY
            row.append(button("Answer", "answer", *ids, style=style))
        if game.round.entry.meaning:
            row.append(button("Meaning", "meaning", *ids))
        row.append(button("Hint", "hint", *ids))
        return row


def _ways_out(session: Session, game: Game, kind: KindStyle) -> list[Button]:
    ids = (session.id, game.round.number)
    if session.origin.owner_id is None:
        return [button("Quit", "leave", *ids)] if all_modes()[game.rules.mode].has_board else []
    return [button("Skip", "skip", *ids), button("Stop", kind.stop_action, *ids)]


def _host_buttons(session: Session, game: Game, kind: KindStyle) -> list[Button]:
    if kind.single_word or not game.rules.everyone:
        return []
    ids = (session.id, game.round.number)
    return [
        button("Next", "next", *ids),
        *([button("More time", "more_time", *ids)] if game.rules.seconds else []),
    ]


def _standings(game: Game) -> discord.Embed:
    if game.round.number == game.rules.rounds:
        return discord.Embed(description="That was the last word. The result comes in a moment…", colour=GOLD)
    title = f"Standings after word {game.round.number}"
    return discord.Embed(title=title, description=fit(results.standings(game.standings), 3900), colour=GOLD)


def _ending(game: Game) -> discord.Embed:
    if game.rules.solo:
        lines = [
            f"You solved {count(each.solved, 'word')} for {count(each.points, 'point')}."
            for each in game.scores.values()
        ]
    else:
        lines = results.scores(game)
    return discord.Embed(title=farewell(game), description="\n".join(lines) or None, colour=GOLD)
