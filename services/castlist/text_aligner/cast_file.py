"""Read the user's own word on the cast: a table of names, aliases, actors and external ids."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from castlist.text_aligner.tables import Table, columns_headed, read_tables
from castlist.text_aligner.text_file import TextFile
from castlist.text_aligner.words import fold
from castlist_core.errors import RefusedInput
from castlist_core.records.text import CastMember

_NAME = re.compile(
    r"(?:character|role|speaker)s?(?:name)?|names?|nom|nombre|nome|naam|namn|navn"
    r"|rolle|rol|figur|personn?a(?:ge|je|ggio|gem)"
)
_DISPLAY_NAME = re.compile(r"display(?:name|as)?|fullname|shownas|anzeigename|nomaffiche")
_ALIASES = re.compile(r"(?:alias(?:es|se|e)?|aka|alsoknownas|othernames?|nicknames?|(?:script)?labels?)\d*")
_ACTOR = re.compile(
    r"(?:actor|actress|actoractress|performer|artist)s?(?:name)?|playedby"
    r"|acteur|actrice|interprete|attore|ator|(?:darsteller|schauspieler)(?:in)?"
)
_REMARKS = re.compile(r"(?:note|remark|comment|description)s?")
_BETWEEN_ALIASES = re.compile(r"[;|/\n]")


class _Entry(NamedTuple):
    place: str
    member: CastMember


def read_cast_file(file: TextFile) -> tuple[CastMember, ...]:
    """The members in the file's order. Raises `RefusedInput` if the file contradicts itself."""
    tables = read_tables(file, _is_header, _ALIASES)
    if not tables:
        raise RefusedInput(
            file.name, "expected a CSV or XLSX table with a column headed `Name` or `Character`"
        )

    members: dict[str, _Entry] = {}
    claims: dict[str, _Entry] = {}
    for entry in (entry for table in tables for entry in _entries(file.name, table)):
        key = fold(entry.member.name)
        for label in (entry.member.name, *entry.member.aliases):
            first = claims.setdefault(fold(label), entry)
            if fold(first.member.name) != key:
                raise RefusedInput(
                    file.name,
                    f"{label!r} is claimed by {first.member.name} in {first.place} "
                    f"and by {entry.member.name} in {entry.place}",
                )
        members[key] = _joined(file.name, members.get(key, entry), entry)
    if not members:
        raise RefusedInput(file.name, "there are no names under its headings")
    return tuple(entry.member for entry in members.values())


def _entries(file: str, table: Table) -> Iterator[_Entry]:
    display_at, name_at, actor_at = (
        _only_column(file, table, kind) for kind in (_DISPLAY_NAME, _NAME, _ACTOR)
    )
    aliases_at = columns_headed(table.headings, _ALIASES)
    known = {*display_at, *name_at, *actor_at, *aliases_at, *columns_headed(table.headings, _REMARKS)}
    ids_at: dict[str, int] = {}
    for at, heading in enumerate(map(_one_line, table.headings)):
        if heading and at not in known and ids_at.setdefault(heading, at) != at:
            raise RefusedInput(file, f"two columns are headed {heading!r}; rename one")

    names: list[str] = []
    for row in table.rows:
        cells = [_one_line(cell) for cell in row.cells]
        aliases = [alias for at in aliases_at for alias in _each_alias(row.cells[at])]
        actor = next((cells[at] for at in actor_at if cells[at]), None)
        ids = {heading: cells[at] for heading, at in ids_at.items() if cells[at]}
        if stated := [cells[at] for at in (*display_at, *name_at) if fold(cells[at])]:
            names = stated
        elif actor or ids or (aliases and not names):
            raise RefusedInput(file, f"{table.place(row)} has no name")
        # Aliases alone go on from the row above, as they do beside a merged cell.
        if names:
            member = CastMember(name=names[0], aliases=(*names[1:], *aliases), actor=actor, ids=ids)
            yield _Entry(table.place(row), member)


def _joined(file: str, first: _Entry, second: _Entry) -> _Entry:
    """One member from two of its rows, with each alias once."""
    old, new = first.member, second.member
    facts = [("actor", old.actor, new.actor), *((kind, old.ids.get(kind), new.ids[kind]) for kind in new.ids)]
    for kind, before, after in facts:
        if before and after and before != after:
            raise RefusedInput(
                file, f"{old.name} has the {kind} {before!r} in {first.place} and {after!r} in {second.place}"
            )
    spellings = {fold(old.name): old.name}
    for alias in (*old.aliases, *new.aliases):
        spellings.setdefault(fold(alias), alias)
    _, *aliases = spellings.values()
    member = CastMember(
        name=old.name, aliases=tuple(aliases), actor=old.actor or new.actor, ids=old.ids | new.ids
    )
    return _Entry(first.place, member)


def _each_alias(cell: str) -> list[str]:
    """Commas part aliases only where nothing plainer does, so that `Lee, Ann; Annie` is two."""
    parts = _BETWEEN_ALIASES.split(cell) if _BETWEEN_ALIASES.search(cell) else cell.split(",")
    return [_one_line(part) for part in parts if fold(part)]


def _only_column(file: str, table: Table, kind: re.Pattern[str]) -> list[int]:
    """The column of this kind, as a list that is empty if there is none."""
    found = columns_headed(table.headings, kind)
    if len(found) > 1:
        rivals = " and ".join(repr(table.headings[at]) for at in found)
        raise RefusedInput(
            file, f"the columns {rivals} mean the same; head them `Character`, `Display name` or `Actor`"
        )
    return found


def _is_header(cells: Sequence[str]) -> bool:
    return bool(columns_headed(cells, _NAME, _DISPLAY_NAME))


def _one_line(cell: str) -> str:
    return " ".join(cell.split())
