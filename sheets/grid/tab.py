"""One tab: its rows, read block by block as they are needed, and what Google's `Sheet` lists beside them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from django.conf import settings

from sheets.errors import Invalid
from sheets.formulas import references
from sheets.grid.addresses import EVERYTHING, Area, Dimension, letters, quoted
from sheets.grid.blocks import BLANK_ROW, BLOCK_WEIGHT, Block, Entry, Row, packed, trimmed
from sheets.grid.cells import EMPTY, Cell, Json, Value

BlockReader = Callable[[list[str]], list[Block]]

# Keys of `Entry.reads` that no title can be, since those are in lower case.
USES_NAMES, IS_VOLATILE = "NAMES", "VOLATILE"


class Tab:
    def __init__(self, sheet: Json, entries: list[Entry], read_blocks: BlockReader) -> None:
        # Google's `Sheet` without `data`, and with `columns`: DimensionProperties by column.
        self.sheet = sheet
        self.entries = entries
        self.read_blocks = read_blocks
        self.edited: list[Area] = []  # Since the last recalculation.
        self._replaced: list[Row] = []  # The rows of the stored blocks that this call has changed.
        self._written_bytes = 0
        self.new_imports: set[str] = set()  # The IMPORTRANGE formulas that this call has entered.
        self.guard: Callable[[Tab, Area], None] = lambda tab, area: None  # Raises for a protected area.
        self._index()

    @property
    def properties(self) -> Json:
        properties: Json = self.sheet["properties"]
        return properties

    @property
    def id(self) -> int:
        return int(self.properties["sheetId"])

    @property
    def title(self) -> str:
        return str(self.properties["title"])

    @property
    def grid(self) -> Json:
        grid: Json = self.properties.get("gridProperties", {})
        return grid

    @property
    def bounds(self) -> Area:
        return Area(0, 0, self.grid.get("rowCount", 0), self.grid.get("columnCount", 0))

    @property
    def height(self) -> int:
        """How many rows are stored. Those below are blank."""
        return self.starts[-1]

    def count(self, dimension: Dimension) -> int:
        return self.bounds.span(dimension)[1]

    def items(self, name: str) -> list[Json]:
        """One of the sheet's lists, such as `merges`, to read or to change."""
        items: list[Json] = self.sheet.setdefault(name, [])
        return items

    def column_id(self, column: int) -> str:
        """Stays with the column when it moves, so that a diff can follow it."""
        ids, moves = self.sheet.get("columnIds", ()), self.sheet.get("columnMoves", "")
        return str(ids[column]) if column < len(ids) else f"{letters(column)}{moves}"

    def column_properties(self, column: int) -> Json:
        properties: Json = self.sheet.get("columns", {}).get(str(column), {})
        return properties

    def a1(self, area: Area) -> str:
        return f"{quoted(self.title)}!{area.a1()}"

    def load(self, indexes: Sequence[int]) -> list[Block]:
        """The blocks of these entries, in at most one query."""
        entries = [self.entries[index] for index in indexes]
        if missing := [entry for entry in entries if entry.block is None]:
            for entry, block in zip(missing, self.read_blocks([one.digest for one in missing]), strict=True):
                entry.block = block
        return [entry.block for entry in entries if entry.block]

    def blocks(self) -> list[Block]:
        return self.load(range(len(self.entries)))

    def shown(self) -> list[list[str]]:
        """The cells as text, without the empty rows at the end."""
        return trimmed([row for block in self.blocks() for row in block.shown], [])

    def row(self, index: int) -> Row:
        if index >= self.starts[-1]:
            return BLANK_ROW
        at = bisect_right(self.starts, index) - 1
        return (self.entries[at].block or self.load([at])[0]).rows[index - self.starts[at]]

    def cell(self, row: int, column: int) -> Cell:
        return self.row(row).cell(column)

    def rows(self, top: int = 0, bottom: int = EVERYTHING.bottom) -> list[Row]:
        """Ends at the last stored row."""
        return [row for block, part in self._parts(top, bottom) for row in block.rows[part]]

    def column(self, index: int, top: int, bottom: int) -> list[Value]:
        """As formulas read it. Ends at the last stored row."""
        values: list[Value] = []
        for block, part in self._parts(top, bottom):
            values += block.column(index)[part]
        return values

    def cells(self, area: Area = EVERYTHING) -> Iterator[tuple[int, int, Cell]]:
        """Those that hold anything, with their row and column."""
        for index, row in enumerate(self.rows(area.top, area.bottom), area.top):
            for column, cell in enumerate(row.cells[area.left : area.right], area.left):
                if cell != EMPTY:
                    yield index, column, cell

    def formulas(self, indexes: Sequence[int] | None = None) -> list[tuple[int, int, Cell]]:
        """Of these entries, or of all."""
        if indexes is None:
            indexes = [at for at, one in enumerate(self.entries) if not one.digest or one.reads is not None]
        return [
            (self.starts[at] + offset, column, cell)
            for at, block in zip(indexes, self.load(indexes), strict=True)
            for offset, column, cell in block.formulas()
        ]

    def write(self, row: int, left: int, cells: Sequence[Cell]) -> None:
        """Put cells side by side, as an edit that formulas must follow."""
        area = Area.at(row, left, 1, len(cells))
        self.guard(self, area)
        self._written_bytes += len(repr(cells))
        if self._written_bytes > settings.SHEETS_MAX_WRITTEN_BYTES:
            limit = settings.SHEETS_MAX_WRITTEN_BYTES
            raise Invalid(f"One call can write at most {limit:,} bytes to a tab (SHEETS_MAX_WRITTEN_BYTES).")
        self.new_imports |= {cell.formula for cell in cells if _is_new_import(cell)}
        replaced = enumerate(self.row(row).cells[left : area.right], left)
        for column in [column for column, old in replaced if old.spill and not cells[column - left].spill]:
            self.edited.append(spill := self.clear_spill(row, column))
            cells = [
                cell.as_entered() if cell.spilled and at in spill.columns else cell
                for at, cell in enumerate(cells, left)
            ]
        self.put(row, left, cells)
        self.edited.append(area)

    def put(self, row: int, left: int, cells: Sequence[Cell]) -> None:
        old = self.row(row)
        merged = [*old.part(0, left), *cells, *old.cells[left + len(cells) :]]
        self.put_row(row, old.with_cells(merged))

    def put_row(self, index: int, row: Row) -> None:
        if index >= self.height:
            if row == BLANK_ROW:
                return
            self._extend(index + 1)
        at = bisect_right(self.starts, index) - 1
        block = self._opened(at)
        offset = index - self.starts[at]
        growth = row.weight - block.rows[offset].weight
        self.require_room(growth)
        self.entries[at].weight += growth
        self.weight += growth
        block.put(offset, row)

    def change(self, area: Area, change: Callable[[int, int, Cell], Cell]) -> None:
        """Replace each cell of an area inside the grid, the empty ones too."""
        if area.size > settings.SHEETS_MAX_STORED_CELLS:
            raise too_many_cells()
        for row in area.rows:
            cells = enumerate(self.row(row).part(area.left, area.right), area.left)
            self.write(row, area.left, [change(row, column, cell) for column, cell in cells])

    def change_stored(self, area: Area, change: Callable[[Cell], Cell]) -> None:
        """Replace the cells that hold anything. It costs nothing for the empty part of the area."""
        for index, row in enumerate(self.rows(area.top, area.bottom), area.top):
            if cells := row.cells[area.left : area.right]:
                self.write(index, area.left, [change(cell) for cell in cells])

    def clear_spill(self, row: int, column: int) -> Area:
        """Empty the cells that a formula's array filled, and give the area that it asked for."""
        anchor = self.cell(row, column)
        area = Area.at(row, column, *(anchor.spill or (1, 1)))
        if anchor.spill and not is_blocked(anchor):
            for index, line in enumerate(self.rows(area.top, area.bottom), area.top):
                cells = line.cells[area.left : area.right]
                if any(cell.spilled for cell in cells):
                    self.put(index, column, [cell.holding() if cell.spilled else cell for cell in cells])
        return area

    def splice(self, start: int, removed: int, rows: list[Row]) -> None:
        """Take out rows and put others in their place. Blocks further down move, and stay as they are."""
        if start >= self.height:
            if all(row == BLANK_ROW for row in rows):
                return
            self._extend(start + 1)
        self.require_room(sum(row.weight for row in rows) - removed)
        first = bisect_right(self.starts, start) - 1
        last = min(bisect_right(self.starts, start + max(removed - 1, 0)), len(self.entries))
        self.load(range(first, last))
        kept = [row for at in range(first, last) for row in self._opened(at).rows]
        offset = start - self.starts[first]
        kept[offset : offset + removed] = rows
        self.entries[first:last] = packed(kept)
        self._index()

    def require_room(self, growth: int) -> None:
        if growth > 0 and self.weight + growth > settings.SHEETS_MAX_STORED_CELLS:
            raise too_many_cells()

    def seal(self) -> list[Entry]:
        """Make the changed blocks ready to be stored, and give their entries."""
        self._identify_rows()
        entries: list[Entry] = []
        for entry in self.entries:
            too_large = entry.block and not entry.digest and entry.weight > BLOCK_WEIGHT * 1.5
            entries += packed(entry.block.rows) if too_large and entry.block else [entry]
        self.entries = entries
        self._index()
        changed = [at for at, entry in enumerate(entries) if not entry.digest]
        for at in changed:
            entries[at].reads = self._reads(at)
        return [entries[at] for at in changed]

    def _index(self) -> None:
        self.starts = [0, *accumulate(entry.height for entry in self.entries)]
        self.weight = sum(entry.weight for entry in self.entries)

    def _parts(self, top: int, bottom: int) -> Iterator[tuple[Block, slice]]:
        bottom = min(bottom, self.height)
        if top < bottom:
            indexes = range(bisect_right(self.starts, top) - 1, bisect_right(self.starts, bottom - 1))
            for at, block in zip(indexes, self.load(indexes), strict=True):
                yield block, slice(max(top - self.starts[at], 0), bottom - self.starts[at])

    def _opened(self, at: int) -> Block:
        """A block that this call may change."""
        entry = self.entries[at]
        block = entry.block or self.load([at])[0]
        if entry.digest:
            self._replaced += block.rows
            entry.digest = ""
            entry.block = block = Block(list(block.rows))
        return block

    def _extend(self, height: int) -> None:
        missing = height - self.height
        self.require_room(missing)
        rows, weight = [BLANK_ROW] * missing, missing
        if self.entries and self.entries[-1].weight < BLOCK_WEIGHT:
            rows = self._opened(len(self.entries) - 1).rows + rows
            weight += self.entries.pop().weight
            self.starts.pop()
        fits = weight < BLOCK_WEIGHT  # Spares weighing the block's rows again for each row that is added.
        for entry in [Entry("", len(rows), weight, block=Block(rows))] if fits else packed(rows):
            self.entries.append(entry)
            self.starts.append(self.starts[-1] + entry.height)
        self.weight += missing

    def _reads(self, at: int) -> dict[str, Area] | None:
        formulas = self.formulas([at])
        reads: dict[str, Area] = {}
        for row, column, cell in formulas:
            inputs = references.inputs(cell.formula)
            areas = list(inputs.areas)
            if cell.spill:
                areas.append(("", Area.at(row, column, *cell.spill)))
            for title, area in areas:
                reads[title] = area.joined(reads.get(title, area))
            if inputs.names:
                reads[USES_NAMES] = Area(0, 0, 0, 0)
            if inputs.volatile:
                reads[IS_VOLATILE] = Area(0, 0, 0, 0)
        return reads if formulas else None

    def _identify_rows(self) -> None:
        """Give each changed row its id.

        A row that reads as another did before the call is that row, moved: so a table that is written
        back in another order has only been sorted. A new row's id comes from what it holds, so a table
        that is cleared and written again has the rows that it had.
        """
        blocks = [entry.block for entry in self.entries if entry.block and not entry.digest]
        before, after = {id(row) for row in self._replaced}, {id(row) for one in blocks for row in one.rows}
        gone: dict[str, Counter[str]] = defaultdict(Counter)  # Ids, by fingerprint.
        for row in self._replaced:
            if row.id and id(row) not in after:
                gone[row.fingerprint()][row.id] += 1
        changed = []
        for block in blocks:
            for offset, row in enumerate(block.rows):
                if id(row) in before or not (row.cells or row.id):
                    continue
                content = row.fingerprint()
                if gone[content][row.id]:
                    gone[content][row.id] -= 1
                else:
                    changed.append((block, offset, row, content))
        free = {content: ids.elements() for content, ids in gone.items()}
        found = [next(free[content], "") for *_, content in changed]
        taken = set(found)
        for (block, offset, row, content), moved in zip(changed, found, strict=True):
            own = content if row.id in taken else row.id or content
            block.rows[offset] = row._replace(id=moved or (content and own))
        self._replaced = []


BLOCKED = "Array result was not expanded"


def _is_new_import(cell: Cell) -> bool:
    return cell.value is None and not cell.origin and "IMPORTRANGE" in cell.formula.upper()


def is_blocked(anchor: Cell) -> bool:
    return getattr(anchor.value, "message", "").startswith(BLOCKED)


def too_many_cells() -> Invalid:
    limit = settings.SHEETS_MAX_STORED_CELLS
    return Invalid(f"A tab can hold at most {limit:,} cells and rows in use (SHEETS_MAX_STORED_CELLS).")
