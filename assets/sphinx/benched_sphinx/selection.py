"""Which rows of a table the options choose, by the rules of the component's attributes."""

import math
import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from .options import gibibytes, items


def _matches(glob: str, text: str) -> bool:
    return text == glob or fnmatchcase(text, glob)


def _name_and_version(toolchain: str) -> tuple[str, list[str]]:
    name, *version = re.split(r"[ -]*(?=\d)", toolchain.lower(), maxsplit=1)
    return {"g++": "gcc", "clang++": "clang"}.get(name, name), re.findall(r"\d+", "".join(version))


def _is_toolchain(word: str, toolchain: str) -> bool:
    """Each of gcc, gcc-12, 12 and gcc 12.2 means gcc 12."""
    name, version = _name_and_version(word)
    own_name, own_version = _name_and_version(toolchain)
    shared = min(len(version), len(own_version) or 1)
    return name in ("", own_name) and version[:shared] == own_version[:shared]


def _is_memory(word: str, size: float | None) -> bool:
    wanted = gibibytes(word)
    return size == (None if wanted is None else math.floor(2 * wanted + 0.5) / 2)


def has_context(context: Mapping[str, Any], options: Mapping[str, str]) -> bool:
    def passes(test: Callable[[str, Any], bool], value: object, *names: str) -> bool:
        words = [word for name in names for word in items(options.get(name, ""))]
        return not words or any(test(word.replace("%2C", ","), value) for word in words)

    toolchain = context["toolchain"] or "unknown"
    return (
        passes(_matches, context["machine"] or "unknown", "machine")
        and passes(_matches, context.get("variant") or "usual", "variant")
        and passes(_is_toolchain, toolchain, "toolchain", "compiler", "python")
        and passes(_is_memory, context["memory_gib"], "memory")
    )


def has_benchmark(benchmark: Mapping[str, Any], options: Mapping[str, str]) -> bool:
    names = [benchmark[key] for key in ("id", "name", "family")]
    names.append(f"{benchmark['group']}::{benchmark['family']}")
    text = f"{benchmark['id']} {benchmark.get('label', '')}".lower()
    is_found = all(word in text for word in options.get("search", "").lower().split())
    return is_found and any(_matches(options.get("benchmark", "*"), name) for name in names)
