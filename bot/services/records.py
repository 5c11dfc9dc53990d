"""Turn what a move did into the rows that scores and reports are built on."""

from msgspec.structs import asdict

from bot.engine import moves
from bot.engine.state import Player
from bot.services.guilds import GuildSettings
from bot.services.session import GameKind, Origin, SavedGame, Session
from bot.storage.games import Changes, entry_columns
from bot.storage.statements import Row


def game_row(session: Session) -> Row:
    origin = session.origin
    return {
        "id": session.id,
        "guild_id": origin.guild_id,
        "channel_id": origin.channel_id,
        "source": origin.source,
        "parent_id": origin.parent_id,
        "list_name": origin.list_name,
        "units": origin.units,
        **asdict(session.deck.options),
        "mode": session.game.rules.mode,
        "started_at": session.saved.at,
    }


def member_row(guild_id: int, channel_id: int, player: Player, now: float) -> Row:
    who = {"user_id": player.id, "name": player.name, "teacher": player.teacher}
    return {"guild_id": guild_id, "channel_id": channel_id, "seen_at": now, **who}


def newcomer_row(origin: Origin, kind: GameKind, player: Player, now: float) -> Row:
    return member_row(origin.guild_id, origin.channel_id if kind.joins_class else 0, player, now)


def note_attempt(
    changes: Changes, game_id: int, discord_id: int, saved: SavedGame, move: moves.Attempt, step: moves.Step
) -> None:
    text = None
    if isinstance(move, moves.Guess):
        text = move.text
    elif isinstance(move, moves.Swap):
        text = f"{move.first} {move.second}"
    changes.attempts.append(
        {
            "game_id": game_id,
            "discord_id": discord_id,
            "guild_id": saved.origin.guild_id,
            "user_id": move.player.id,
            "round": step.round.number,
            "text": text,
            "outcome": step.outcome.value,
            "at": saved.at,
        }
    )


def note_results(
    changes: Changes, game_id: int, saved: SavedGame, step: moves.Step, settings: GuildSettings
) -> None:
    origin, now = saved.origin, saved.at
    for guess in set(step.accepted):
        changes.accepted.append({"game": game_id, "number": step.round.number, "guess": guess})
    for closed in step.closed:
        where = {"game_id": game_id, "round": closed.number, "guild_id": origin.guild_id}
        changes.rounds.append(
            {**where, **entry_columns(closed.entry), "ending": str(closed.ending), "at": now}
        )
    for scored in step.scored:
        play = scored.play
        who = {"guild_id": origin.guild_id, "channel_id": origin.channel_id, "user_id": scored.player_id}
        how = {
            name: getattr(play, name)
            for name in ("solved", "answered", "wrong", "hints", "asked", "steps", "points")
        }
        word_played = {"game_id": game_id, "round": scored.round.number, "word": scored.round.entry.word}
        changes.results.append({**who, **how, **word_played, "at": now})
        if play.ranked:
            more = {"points": scored.more_points, "solved": scored.more_solved, "played": scored.more_played}
            changes.totals += [{**who, **more, "period": period} for period in settings.periods(now)]
