"""Windows keeps symbolic links for some users, and Wine only says that it makes them."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


def _can_link():
    with TemporaryDirectory() as folder, suppress(OSError):
        (link := Path(folder, "link")).symlink_to("file")
        return link.is_symlink()
    return False


needs_links = pytest.mark.skipif(not _can_link(), reason="no symbolic link can be made here")
