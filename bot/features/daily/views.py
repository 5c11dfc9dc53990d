"""What is said about a channel's word of the day."""

from datetime import datetime

from bot.features.daily.service import Schedule, Status, Trouble
from bot.language import say
from bot.services.words.narrowing import passed_over_note
from bot.translatable import translatable
from bot.ui.due_dates import zone_note
from bot.ui.text import bold, timestamp

# Translators: What a phone's notification shows.
LEAD_IN = translatable("The word of the day is here.")

_DAY_NAMES = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_STOPPED = {
    Trouble.DAMAGED: translatable(
        "The word of the day has stopped, as its list {name} is damaged. "
        "A teacher can start it again with `/daily set`."
    ),
    Trouble.DELETED: translatable(
        "The word of the day has stopped, as its list {name} was deleted. "
        "A teacher can start it again with `/daily set`."
    ),
    Trouble.CHANGED: translatable(
        "The word of the day has stopped, as its list {name} no longer has the units or the meanings "
        "that were chosen. A teacher can start it again with `/daily set`."
    ),
}


def describe(schedule: Schedule, status: Status, time_zone: str) -> str:
    names = [_DAY_NAMES[day] for day in sorted(schedule.weekdays)]
    days = "every day" if len(names) == len(_DAY_NAMES) else f"on {', '.join(names)}"
    words = status.words
    title = schedule.list_name if isinstance(words, Trouble) else words.title
    how = f", as {schedule.mode}," if schedule.mode else ""
    lines = [
        f"A word from {bold(title)}{how} at {schedule.time:%H:%M} {days}.",
        f"The next comes on {timestamp(status.next_at)} ({timestamp(status.next_at, 'R')}).",
    ]
    if word := status.open_word:
        so_far = f"So far {len(word.solvers)} of {len(word.plays)} have solved the open word."
        lines.append(so_far if word.plays else "Nobody has tried the open word yet.")
    elif schedule.game_id:
        lines.append("⚠️ I could not post the last word. Check that I may send messages here.")
    if isinstance(words, Trouble):
        lines.append(f"⚠️ That list {words}. Pick another with `/daily set`.")
    elif words.passed_over:
        lines.append(passed_over_note(words.passed_over))
    return "\n".join([*lines, f"-# {zone_note(time_zone)}"])


def why_not_today(schedule: Schedule, status: Status, now: datetime) -> str:
    """Say why a schedule that has just been set gives no word today, if so. `now` is on the server's clock."""

    def is_today(at: float | None) -> bool:
        return at is not None and datetime.fromtimestamp(at, now.tzinfo).date() == now.date()

    if is_today(status.next_at):
        return ""
    if now.weekday() not in schedule.weekdays:
        cause = "today is not one of its days"
    elif is_today(schedule.served_at):
        cause = "this channel has had its turn today"
    else:
        cause = f"{schedule.time:%H:%M} has passed"
    days = (datetime.fromtimestamp(status.next_at, now.tzinfo).date() - now.date()).days
    until = "tomorrow" if days == 1 else f"{datetime.fromtimestamp(status.next_at, now.tzinfo):%A}"
    return f"**The next word waits until {'next ' * (days == 7)}{until}**, as {cause}.\n"


def stopped(schedule: Schedule, cause: Trouble) -> str:
    return say(_STOPPED[cause], name=bold(schedule.list_name))
