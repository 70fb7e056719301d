"""The `benched` directive, which shows a benchmark report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from .build import Build
from .component import add_assets
from .directive import BenchedDirective, forget_page, merge_pages
from .reports import EVENT, Report

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

__all__ = ["Report", "setup"]
__version__ = "0.3.0"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.require_sphinx("5.3")
    # No setting forces a rebuild: a page is written again when its data turns out to differ.
    for name in ("benched_executable", "benched_config"):
        app.add_config_value(name, None, "", [str, type(Path())])
    app.add_event(EVENT)
    app.add_directive("benched", BenchedDirective)
    build = Build()
    app.connect("env-purge-doc", forget_page)
    app.connect("env-merge-info", merge_pages)
    app.connect("env-get-updated", build.prepare)
    app.connect("doctree-resolved", build.fill_page)
    app.connect("html-page-context", add_assets)
    app.connect("build-finished", build.finish)
    return {
        "version": __version__,
        "env_version": 1,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
