"""Opens a ZIP file, such as a workbook, a Word document or an Anki package, unless it would unpack to too much."""

import io
import zipfile

from bot.importers.limits import MAX_UNPACKED_BYTES, refusal


def open_archive(data: bytes) -> zipfile.ZipFile:
    """Open a ZIP file, unless it is too big when unpacked.

    Raises BadZipFile if it is damaged. zipfile never reads past the sizes that are added up here.
    """
    archive = zipfile.ZipFile(io.BytesIO(data))
    refuse_unpacked_size(sum(part.file_size for part in archive.infolist()))
    return archive


def refuse_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise refusal(
            f"This file is too big when unpacked: the limit is {MAX_UNPACKED_BYTES >> 20} MB. "
            "Save the list as CSV."
        )
