"""One of each kind of message that the bot posts, drawn by the code that draws the real ones."""

import time
from collections.abc import Iterator
from typing import NamedTuple, cast

import discord

from bot.documents.charts import Bar, standings_chart
from bot.documents.tiles import draw_tiles
from bot.engine import moves
from bot.engine.lists.entries import Entry
from bot.engine.state import Player, Rules
from bot.services.session import NewGame, Origin, Session, begin
from bot.services.words.decks import new_deck
from bot.ui import actions
from bot.ui.cards.pictures import Tiles
from bot.ui.cards.scenes import Scenes
from bot.ui.cards.styles import ModeStyle
from bot.ui.client import cog_classes
from bot.ui.cog import ModeCog
from bot.ui.scene import Scene

_TITLE = "Scramble's test"
_WORDS = {"pumpkin": "squash", "lantern": "lamp", "cobweb": "mesh", "broom": "brush", "ghost": "spirit"}
_HOST, _PLAYER = Player(1, "Host", teacher=True), Player(2, "Player")


class Version(NamedTuple):
    """A message as it is posted or after one edit, with its name for the host."""

    name: str
    scene: Scene
    loss: str  # what users will find if Discord refuses it


def sample_messages() -> Iterator[list[Version]]:
    """Each message's versions: the post, and then its edits."""
    scenes = Scenes(time.time)
    for cog in cog_classes():
        if issubclass(cog, ModeCog):
            # A puzzle uses only what a mode's class holds, so no cog need be started.
            scenes.styles[cog.mode.name] = cast(ModeStyle, cog)
    yield from _one_game(scenes)
    for mode in sorted(scenes.styles.keys() - {"meanings"}):
        game = _begin(mode)
        yield [
            Version(f"A card of {mode}", scenes.public(game, game.game), f"No game of {mode} can be played.")
        ]
    yield from _others()


def _begin(mode: str) -> Session:
    deck = new_deck([Entry(*each) for each in _WORDS.items()], "en")
    rules = Rules(mode, rounds=2, seconds=30, everyone=True)
    return begin(NewGame(Origin(1, 1, _TITLE), rules, deck, _HOST), time.time())


def _draw(tiles: Tiles) -> bytes:
    """Draw tiles or, on a computer with no font for them, a chart, so that pictures are always tried."""
    return draw_tiles(tiles.shape, tiles.tiles, tiles.style, indexes=tiles.indexes) or _chart(tiles.shape)


def _chart(title: str) -> bytes:
    return standings_chart(title, [Bar("A class", 90, ""), Bar("Another", 60, "")])


def _one_game(scenes: Scenes) -> Iterator[list[Version]]:
    session = _begin("meanings")

    def after(*played: moves.Move, pictures: bool = True, past: bool = False) -> Scene:
        for move in played:
            session.saved, _ = session.saved.after(move, session.deck, time.time())
        return scenes.public(session, session.game, _draw if pictures else None, past=past)

    no_games, as_text = "No game can be played.", "Games go on, with their letters as text."
    answer = moves.Guess(session.game.round.word, player=_PLAYER)
    yield [
        Version("A card with buttons", after(moves.Delivered(1, 1), pictures=False), no_games),
        Version(
            "An edit that adds a picture", after(), "Games go on, but some cards will lack their picture."
        ),
        Version("An edit that keeps a picture", after(answer), "Games go on, but upload pictures again."),
        Version("An edit that closes a card", after(past=True), "Old words will keep their buttons."),
    ]
    yield [Version("Two cards with pictures", after(moves.Next(player=_HOST)), as_text)]
    podium = after(moves.Stop(player=_HOST), pictures=False)
    yield [Version("A game's last card", podium, "Games will end without their scores.")]


def _others() -> Iterator[list[Version]]:
    embed = discord.Embed(title=_TITLE, description="This message is about to be deleted.")
    controls = actions.view(
        [actions.menu("A menu", "sample", options=[discord.SelectOption(label="An option")])],
        [actions.picker(discord.ui.UserSelect, "People", "sample")],
        [actions.picker(discord.ui.ChannelSelect, "Channels", "sample")],
        [actions.button("A button", "sample")],
    )
    loss = "Homework and matches' lobbies may not be posted or kept up to date."
    yield [
        Version("An embed with menus and a button", Scene([embed], controls), loss),
        Version("An edit of an embed", Scene([embed]), loss),
    ]
    files = {"chart.png": _chart(_TITLE), "words.csv": "\n".join(map(",".join, _WORDS.items())).encode()}
    yield [Version("A chart and a file", Scene(files=files), "A match's result may lack its chart.")]
