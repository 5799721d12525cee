"""How a lesson was typed: its lines and comments, sorted by the scene or run that they belong to.

A TOML library that keeps comments gives each to the table above it, so a scene that is moved or removed would take the
next one's heading along. Here the text is only cut up; reading values is left to the library.
"""

import re
from dataclasses import dataclass, field

from gdstudio.lesson.files.spelling import KeyPath, Table, outer_signs, path_of, split_at, unpadded

_COMMENTED_OUT = re.compile(r"""\s*#+\s*(?:\[+[\w.]+\]|[\w."']+\s*=)""")
_COMMENTED_HEADER = re.compile(r"\s*#+\s*\[\[")


@dataclass(frozen=True)
class Statement:
    """A table's header or a `key = value`. Its paths start from the block that holds it."""

    table: KeyPath
    # Empty for a header.
    key: KeyPath
    indent: str
    code: str
    # The space and the comment that end the line.
    ending: str

    @property
    def is_header(self) -> bool:
        return not self.key

    @property
    def path(self) -> KeyPath:
        return self.table + self.key

    @property
    def text(self) -> str:
        return self.indent + self.code + self.ending


@dataclass(eq=False)
class Block:
    """The whole file, or what one `[[header]]` starts. `path` starts from the top of the file."""

    path: KeyPath
    # The comment that touches the header from above, and the header. It goes when the block does.
    opening: list[str] = field(default_factory=list)
    # A string is a blank line or a comment.
    items: list["Statement | Block | str"] = field(default_factory=list)
    # Comments that stand apart. They move with the block, but outlive it.
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)

    def blocks(self, *names: str) -> list["Block"]:
        return [item for item in self.items if isinstance(item, Block) and item.path == (*self.path, *names)]


@dataclass(frozen=True, eq=False)
class Source:
    """What a file said of a lesson, a scene, a run or a change, leaving out the ones inside it."""

    typed: Table
    # The keys that this came to, once presets and data were read and defaults were left out.
    meant: Table
    # None for one that was written between curly brackets.
    block: Block | None


def layout_of(text: str) -> Block:
    """`text` is valid TOML."""
    reader = _Reader()
    for line in split_at(text.replace("\r\n", "\n").removesuffix("\n"), "\n"):
        reader.take(line)
    return reader.finish()


class _Reader:
    """Takes a file line by line, and gives each line to its block."""

    def __init__(self) -> None:
        self._file = Block(())
        # The latest block of each path.
        self._latest = {self._file.path: self._file}
        self._block = self._file
        self._table: KeyPath = ()
        # The blank lines and comments since the last statement.
        self._gap: list[str] = []

    def take(self, line: str) -> None:
        indent, code, ending = unpadded(line)
        if not code:
            self._gap.append(line)
        elif code.startswith("[["):
            self._open_block(path_of(code[2:-2]), line)
        elif code.startswith("["):
            self._open_table(path_of(code[1:-1]))
            self._add(Statement(self._table, (), indent, code, ending))
        else:
            key = code[: next(outer_signs(code, "="))]
            self._add(Statement(self._table, path_of(key), indent, code, ending))

    def finish(self) -> Block:
        self._return_to(self._file)
        self._file.items += self._gap
        return self._file

    def _owner(self, path: KeyPath) -> Block:
        while path not in self._latest:
            path = path[:-1]
        return self._latest[path]

    def _add(self, statement: Statement) -> None:
        self._block.items += [*self._gap, statement]
        self._gap = []

    def _open_table(self, path: KeyPath) -> None:
        owner = self._owner(path)
        caption = self._take_caption()
        self._return_to(owner)
        self._gap += caption
        self._table = path[len(owner.path) :]

    def _return_to(self, block: Block) -> None:
        depth = len(block.path)
        if len(self._block.path) > depth:
            # A plain table, such as a scene's view, may lie between the two.
            inner = (self._block.path[: end + 1] for end in range(depth, len(self._block.path)))
            self._close(next(self._latest[path] for path in inner if path in self._latest))
        self._block = block

    def _open_block(self, path: KeyPath, header: str) -> None:
        if not self._file.items:  # the file's heading
            self._file.items += self._gap
            self._gap = []
        block = Block(path, [*self._take_caption(), header])
        self._close(self._latest.get(path))
        block.before = self._gap
        self._owner(path[:-1]).items.append(block)
        self._latest = {other: open_ for other, open_ in self._latest.items() if other[: len(path)] != path}
        self._latest[path] = block
        self._block = block
        self._table = ()
        self._gap = []

    def _take_caption(self) -> list[str]:
        """The comment at the end of the gap, short of anything that is commented out."""
        caption: list[str] = []
        while self._gap and self._gap[-1].strip() and not _COMMENTED_OUT.match(self._gap[-1]):
            caption.insert(0, self._gap.pop())
        return caption

    def _close(self, ended: Block | None) -> None:
        """Gives the start of the gap to what came before: a comment that touches it, and what is commented out."""
        while self._gap and self._gap[0].strip() and not _COMMENTED_HEADER.match(self._gap[0]):
            self._block.items.append(self._gap.pop(0))
        places = [place for place, line in enumerate(self._gap) if _COMMENTED_OUT.match(line)]
        if ended and places:
            ended.after = self._gap[: places[-1] + 1]
            self._gap = self._gap[places[-1] + 1 :]
