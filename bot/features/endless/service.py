"""What an endless game needs around the engine: its options, and the scores that it no longer holds."""

from msgspec.structs import replace

from bot.engine import moves
from bot.engine.endless import LETTER_SECONDS
from bot.engine.modes import all_modes, mode_suiting
from bot.engine.state import Player, Rules
from bot.errors import UserError
from bot.features.endless import queries
from bot.language import Phrase
from bot.services.container import Services
from bot.services.results import game_period
from bot.services.session import GameKind, Session

SOURCE = "endless"


def check_options(
    guild_id: int, host: Player, mode: str | None, rounds: int | None, *, everyone: bool
) -> None:
    if not guild_id:
        raise UserError(
            # Translators: The last "endless" is an option's name, and stays English.
            Phrase("An endless game is for a server's channel. Here, start without endless.")
        )
    if not host.teacher:
        raise UserError(
            # Translators: "rounds" is an option's name, and stays English.
            Phrase("Only a teacher can start an endless game. For a long game of your own, set rounds.")
        )
    if rounds:
        raise UserError("An endless game has no last word. Leave out either rounds or endless.")
    if everyone:
        raise UserError(
            "An endless game is a race, since only a right answer ends a word. "
            "Leave out either answers or endless."
        )
    if mode and all_modes()[mode].has_choices:
        raise UserError(
            f"An endless game reveals a word's letters over time, and {mode} shows them all at once. "
            "Pick another mode, or leave out endless."
        )


def made_endless(rules: Rules) -> Rules:
    """A word has no time limit, so `seconds` becomes the time between its letters."""
    letter_seconds = rules.seconds or LETTER_SECONDS
    # The default for a list of single characters shows the word, and so has no letters to reveal.
    mode = mode_suiting("well known") if all_modes()[rules.mode].has_choices else rules.mode
    return replace(
        rules, mode=mode, endless=True, seconds=None, letter_seconds=letter_seconds, idle_seconds=None
    )


class Endless:
    """Gives each move of an endless game its player's score so far."""

    def __init__(self, services: Services) -> None:
        self._services = services
        services.sessions.kinds[SOURCE] = GameKind(self._play)

    async def _play(self, session: Session, move: moves.Move, discord_id: int | None) -> moves.Step:
        if isinstance(move, moves.Attempt):
            origin, player = session.origin, move.player
            where = origin.guild_id, game_period(session.id), origin.channel_id, player.id
            # A score that the game holds now is passed too, as a move ahead in the queue may drop it.
            so_far = session.game.scores.get(player.id) or await self._services.database.read(
                queries.total_of, *where
            )
            if so_far:
                move = replace(move, player=replace(player, points=so_far.points, solved=so_far.solved))
        return await self._services.sessions.submit(session, move, discord_id)
