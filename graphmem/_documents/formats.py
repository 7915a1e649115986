"""Which reader takes which file. Each reader is a module with `read(content, name) -> Parsed`."""

from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from graphmem._documents.parsed import Parsed, UnreadableFileError


class Format(NamedTuple):
    reader: str  # imported on first use, as parsers are slow to import
    is_text: bool = True  # its reader gets decoded text, and otherwise bytes


_FORMATS = {
    suffix: format_
    for suffixes, format_ in {
        "md markdown mdown mkd mdx mmd mermaid": Format("pages.markdown"),
        "txt text": Format("pages.plain"),
        "html htm xhtml": Format("pages.html"),
        "rst": Format("pages.rst"),
        "adoc asciidoc": Format("pages.asciidoc"),
        "ipynb": Format("pages.notebook"),
        "pdf": Format("pages.pdf", is_text=False),
        "docx": Format("pages.word", is_text=False),
        "pptx": Format("pages.slides", is_text=False),
        "xlsx xlsm": Format("rows.workbook", is_text=False),
        "json": Format("catalogues.json_file"),
        "jsonl ndjson": Format("rows.json_lines"),
        "csv tsv": Format("rows.table"),
        "yaml yml": Format("catalogues.yaml_file"),
    }.items()
    for suffix in suffixes.split()
}
_TEMPLATES = frozenset({"erb", "liquid", "j2", "jinja", "tmpl"})


def format_of(name: str) -> Format | None:
    """By the last extension, or by the one before a template's, as in `page.html.md.erb`."""
    if name == "CODEOWNERS":
        return Format("catalogues.code_owners")
    suffixes = name.lower().split(".")[1:]
    is_template = bool(suffixes) and suffixes[-1] in _TEMPLATES
    format_ = _FORMATS.get(next(iter(suffixes[-1 - is_template :]), ""))
    is_page = format_ is not None and format_.is_text and format_.reader.startswith("pages.")
    return format_ if is_page or not is_template else None


def parse(content: str | bytes, name: str, *surroundings: object) -> Parsed:
    """A reader that needs to know what lies around a file is given that too."""
    format_ = format_of(name)
    assert format_ is not None
    try:
        parsed: Parsed = import_module(f"graphmem._documents.{format_.reader}").read(content, name, *surroundings)
    except ModuleNotFoundError as error:
        raise UnreadableFileError(f"needs {error.name}; install graphmem's extra `documents`") from None
    except UnreadableFileError:
        raise
    except RecursionError:
        raise UnreadableFileError("nested too deep; flatten it") from None
    except Exception as error:  # noqa: BLE001 - whatever a parser makes of one file, the others must go on
        raise UnreadableFileError(f"corrupt: its parser failed with {type(error).__name__}; save it again") from None
    if not parsed.chunks and not parsed.warnings:
        return replace(parsed, warnings=("has no text",))
    if format_.reader in ("pages.markdown", "pages.plain"):
        return parsed
    are_entries = not format_.reader.startswith(("pages.", "rows.workbook"))
    chunks = [replace(chunk, is_converted=True, is_entry=are_entries or chunk.is_entry) for chunk in parsed.chunks]
    return replace(parsed, chunks=chunks)
