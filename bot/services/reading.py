"""Reads a user's file where it can neither hold up nor crash this process."""

import asyncio

from bot.importers import Choices, Reading, is_container, oversized_container, read_word_list
from bot.services.workers import WorkerExhausted, in_worker

# Up to here a file is read sooner than another process would start.
SMALL_FILE = 64 * 1024


async def read_file(data: bytes, choices: Choices | None = None) -> Reading:
    choices = choices or Choices()
    if is_container(data):
        try:
            return await in_worker(read_word_list, data, choices)
        except WorkerExhausted:
            raise oversized_container() from None
    if len(data) > SMALL_FILE:
        return await in_worker(read_word_list, data, choices)
    return await asyncio.to_thread(read_word_list, data, choices)
