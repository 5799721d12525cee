"""Writing a table as TOML in the layout that it was typed in. Only the lines of changed keys change."""

from dataclasses import dataclass, field

from gdstudio.lesson.files.layout import Block, Statement
from gdstudio.lesson.files.spelling import (
    KeyPath,
    Table,
    comments_in,
    key_text,
    missing_keys,
    pair_text,
    revised_pair,
    value_at,
)

# New tables at these places get a header. Others are written between curly brackets.
_WITH_HEADER = {("scene", "problem"), ("scene", "view"), ("scene", "task"), ("lists",)}
# Likewise for lists of tables. The whole path counts, since a mark has a `run` too, which is a number.
_WITH_HEADERS = {("scene",), ("scene", "run")}


class Entry(Table):
    """The keys of a lesson, a scene, a run or a change, with the block that it was typed as."""

    def __init__(self, keys: Table, block: Block | None) -> None:
        super().__init__(keys)
        self.block = block


def rewritten(lesson: Entry) -> str:
    lines = _Rewriter(lesson, lesson.block or Block(())).lines()
    return "\n".join(lines) + "\n"


@dataclass
class _Section:
    """The lines from one header up to the next. New keys go in at `end`."""

    lines: list[str] = field(default_factory=list)
    end: int = 0

    def add(self, line: str) -> None:
        self.lines.append(line)
        self.end = len(self.lines)

    def insert(self, line: str) -> None:
        self.lines.insert(self.end, line)
        self.end += 1


class _Rewriter:
    """Goes through a block as it was typed, keeping what the table still holds and adding what is new."""

    def __init__(self, table: Table, block: Block) -> None:
        self._table = table
        self._block = block
        self._sections = [_Section()]
        self._headed = {KeyPath(): self._sections[0]}
        self._given: list[KeyPath] = []

    def lines(self) -> list[str]:
        for item in self._block.items:
            if isinstance(item, str):
                self._sections[-1].lines.append(item)
            elif isinstance(item, Block):
                self._keep_blocks(item.path[len(self._block.path) :])
            elif item.is_header:
                self._keep_header(item)
            else:
                self._keep_pair(item)
        own = self._sections[0]
        if not own.end and not self._block.path:  # the file's heading stays on top
            own.end = len(own.lines)
        for path, value in missing_keys(self._table, self._given, list(self._headed)):
            place = self._block.path + path
            if place in _WITH_HEADER:
                self._add_table(path, value)
            elif place in _WITH_HEADERS:
                self._keep_blocks(path)
            else:
                self._add_pair(path, value)
        return [line for section in self._sections for line in section.lines]

    def _keep_header(self, header: Statement) -> None:
        if isinstance(value_at(self._table, header.path), dict):
            self._headed[header.path] = _Section([header.text], end=1)
            self._sections.append(self._headed[header.path])
        else:
            self._sections[-1].lines += comments_in(header.ending)

    def _keep_pair(self, pair: Statement) -> None:
        section = self._sections[-1]
        displaced: list[str] = []
        table = value_at(self._table, pair.table)
        code = revised_pair(pair.code, table if isinstance(table, dict) else {}, displaced)
        if code is None:
            displaced += comments_in(pair.ending)
        section.lines += [pair.indent + comment for comment in displaced]
        if code is not None:
            section.add(pair.indent + code + pair.ending)
            self._given.append(pair.path)

    def _keep_blocks(self, path: KeyPath) -> None:
        """All the entries of a list are written where its first one stood."""
        if path in self._given:
            return
        self._given.append(path)
        blocks = self._block.blocks(*path)
        entries = self._entries(path, blocks)
        kept = [entry.block for entry in entries]
        lines = []
        # The comments that outlive a removed block go before the next block that is still there.
        left: list[str] = []
        preceding: dict[Block | None, list[str]] = {}
        for block in blocks:
            if block in kept:
                preceding[block] = left + block.before
                left = []
            else:
                left += _unless_blank(block.before) + _unless_blank(block.after)
        written = set()
        for entry in entries:
            block = entry.block or self._new_block(path)
            lines += preceding.pop(block, [""])
            lines += block.opening
            lines += _Rewriter(entry, block).lines()
            if block not in written:  # a duplicate does not repeat these
                lines += block.after
            written.add(block)
        self._sections.append(_Section(lines + left))

    def _entries(self, path: KeyPath, blocks: list[Block]) -> list[Entry]:
        """Plain tables, such as a view's marks, take the typed blocks in their order."""
        tables = value_at(self._table, path)
        if not isinstance(tables, list):
            return []
        typed = iter(blocks)
        return [table if isinstance(table, Entry) else Entry(table, next(typed, None)) for table in tables]

    def _new_block(self, below: KeyPath) -> Block:
        path = (*self._block.path, *below)
        return Block(path, [f"[[{key_text(path)}]]"])

    def _add_table(self, path: KeyPath, table: Table) -> None:
        pairs = [pair_text(key, value) for key, value in missing_keys(table, [], [])]
        section = _Section(["", f"[{key_text(self._block.path + path)}]", *pairs])
        # Lists of data come last in the file, and a scene's own tables before its runs.
        is_typed_scene = self._block.path and self._block.items
        self._sections.insert(1 if is_typed_scene else len(self._sections), section)

    def _add_pair(self, path: KeyPath, value: object) -> None:
        header = path[:-1]
        while header not in self._headed:
            header = header[:-1]
        self._headed[header].insert(pair_text(path[len(header) :], value))


def _unless_blank(lines: list[str]) -> list[str]:
    return lines if any(map(str.strip, lines)) else []
