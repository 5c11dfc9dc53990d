"""Discord's rate limits, and the replies that refuse a request."""

from time import monotonic, time

from .model import Json

_SHARED_BY_CREATES_AND_EDITS = ("messages", 5, 5.0)
_CHANNEL_BUCKETS = {
    "create_message": _SHARED_BY_CREATES_AND_EDITS,
    "edit_message": _SHARED_BY_CREATES_AND_EDITS,
    "react": ("reactions", 1, 0.25),
}
_REQUESTS_A_SECOND = 50


class Refusal(Exception):
    def __init__(self, status: int, code: int, message: str) -> None:
        self.status = status
        self.body: Json = {"code": code, "message": message}
        self.headers: dict[str, str] = {}


def too_fast(retry_after: float, *, everywhere: bool = False) -> Refusal:
    refusal = Refusal(429, 0, "You are being rate limited.")
    refusal.body |= {"retry_after": retry_after, "global": everywhere}
    refusal.headers["Retry-After"] = str(int(retry_after) + 1)
    refusal.headers["X-RateLimit-Scope"] = "global" if everywhere else "user"
    if everywhere:
        refusal.headers["X-RateLimit-Global"] = "true"
    return refusal


class RateLimits:
    """Each window opens with its first request, and is wholly refilled when it ends."""

    def __init__(self) -> None:
        self._windows: dict[tuple[str, str], tuple[float, int]] = {}

    def admit(self, route: str, channel_id: str, headers: dict[str, str], *, enforce: bool) -> None:
        """Count a request and add its bucket's headers, or raise a 429."""
        if enforce:
            remaining, reset_after = self._take(("global", ""), _REQUESTS_A_SECOND, 1.0)
            if remaining < 0:
                raise too_fast(reset_after, everywhere=True)
        if route not in _CHANNEL_BUCKETS:
            return
        name, limit, seconds = _CHANNEL_BUCKETS[route]
        # With limits off the bot still learns the bucket's size, ready for when they are switched on.
        remaining, reset_after = self._take((name, channel_id), limit, seconds) if enforce else (limit, 0.0)
        headers["X-RateLimit-Bucket"] = name
        headers["X-RateLimit-Limit"] = str(limit)
        headers["X-RateLimit-Remaining"] = str(max(remaining, 0))
        headers["X-RateLimit-Reset-After"] = f"{reset_after:.3f}"
        headers["X-RateLimit-Reset"] = f"{time() + reset_after:.3f}"
        if remaining < 0:
            raise too_fast(reset_after)

    def _take(self, key: tuple[str, str], limit: int, seconds: float) -> tuple[int, float]:
        now = monotonic()
        ends, used = self._windows.get(key, (now, 0))
        if now >= ends:
            ends, used = now + seconds, 0
        self._windows[key] = (ends, used + 1)
        return limit - used - 1, round(ends - now + 0.001, 3)
