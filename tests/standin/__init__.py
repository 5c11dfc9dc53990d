"""A stand-in Discord on loopback, for tests and benchmarks: REST and gateway over real sockets.

    async with StandIn() as discord:
        guild = discord.guild()
        channel = discord.channel(guild)
        teacher = discord.member(guild, "Teacher", teacher=True)
        async with BotProcess(discord) as bot:                       # python -m bot run
            puzzle = await discord.slash(teacher, channel, "scramble start")
            print(puzzle.text, puzzle.private, puzzle.seconds)
            await bot.kill()
            await bot.start()                                        # same folder, same database
            discord.say(teacher, channel, "pumpkin")
            await channel.wait_for("got it", after=puzzle.message)

Leaving the block fails if the bot used an unknown route, broke a size limit or a rule for cards (cards.py),
or sent a request that `../shared/discord-api/openapi.json` forbids (when that file is present).
See `discord.violations`.

StandIn(shards=1, latency=0, limits=True, validate=True, history=True, content_intent=True)
    `latency` is a round trip in seconds: half each way for REST, and half for a gateway event.
    `latency`, `limits` and `content_intent` (is the intent approved?) can be set at any time.
    `history=False` keeps no messages and no request log, so start a `wait_for` before its cause.

The world, before or after the bot connects
    guild(shard=0)   channel(guild)   member(guild, name, teacher=False)   dm(user)
    deny(channel, "send_messages", ...)   delete_channel(channel)   remove_guild(guild)
    These three take `tell=False`, so that the bot finds out only from a 403 or 404. deny(channel) restores.
    delete_message(channel, message)

Acting. Each acts at once and returns a handle; await it, or its `.answer(timeout=60)`, for an `Answer`
(`text`, `private`, `seconds`, `message`, `modal`, `choices`, `reaction`). No answer is a TimeoutError.
    slash(user, channel, "lists add", file=File("words.txt", b"..."))     follows a defer to the real reply
    autocomplete(user, channel, "scramble start", "list", list="hal")
    click(user, message, "Hint")   click(user, message, "menu-id", "value")     by label or custom_id
    submit_modal(answer, {"Your guess": "pumpkin"})                             by label or custom_id
    say(user, channel, "text")         answered by a reaction to it, or the bot's next message there
    An interaction's handle also has `acknowledged()`, `messages` and `wait_for(...)` for its follow-ups.

Watching
    await channel.wait_for(text_or_predicate, after=None, timeout=60)     the bot's public messages and edits
    channel.messages   channel.bot_messages   message.text (all of it), .is_card, .buttons, .files, .uploads, .at
    await gateway.caught_up()          the bot has read every event so far; call it between large bursts
    rest.log   rest.counts[route]   rest.statuses[404]   rate_limited   logins   commands
    gateway.identifies   gateway.resumes   gateway.heartbeats   await gateway.wait_until(lambda: ...)

Faults. Routes are named in routes.py: create_message, edit_message, react, callback, follow_up, edit_reply...
    fail("create_message", 502, times=2)      any status, such as 429 (with retry_after=), DROP or HANG
    fail("create_message", DROP, after=True)  takes effect, but the reply is lost
    gateway.drop()   gateway.go_silent()   await gateway.close(4000)
    These three take shard=, and resumable=False to forget the session.

BotProcess(discord, *python_arguments, env={}, stdin="", wait=True); see process.py.

Not modelled: threads, roles other than the teacher's, events for private replies, the limit on identifies.
"""

from .interactions import Answer
from .model import Channel, File, Guild, Message, User
from .process import BotProcess
from .rest import DROP, HANG
from .server import StandIn

__all__ = ["DROP", "HANG", "Answer", "BotProcess", "Channel", "File", "Guild", "Message", "StandIn", "User"]
