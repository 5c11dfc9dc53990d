"""Private. `scramble-bot demo`: the real bot in a simulated school, played in a browser."""

from importlib.util import find_spec

from bot.errors import UserError

__all__ = ["demo"]

_EXTRA = ("simcord", "markdown_it", "linkify_it", "tzlocal")


def demo(*, port: int = 0, browser: bool = True) -> None:
    """Serve the demo on 127.0.0.1 until it is interrupted. It reads no settings and keeps no data."""
    if not all(find_spec(module) for module in _EXTRA):
        raise UserError(
            "The demo needs the optional extra `demo`, which is not installed. In the project's folder, "
            'run `python3 start.py`, or add it to this Python with `pip install ".[demo]"`.'
        )
    from bot.demo.serve import serve

    serve(port, browser)
