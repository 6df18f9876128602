"""Writes text into a workbook's cells, and copies every other part of it unread.

A library that saves the whole workbook would drop what it does not know, and the saved results of all formulas.
"""

import copy
import io
import posixpath
import zipfile
from collections.abc import Mapping
from typing import Any

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple

from foyer_tools.tables.sheet import cell_name

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"

Written = Mapping[tuple[int, int], str]  # by row and column, both from 1


class FormulaError(Exception):
    """Its message is the name of a cell whose formula would be lost."""


def edit_workbook(content: bytes, is_ods: bool, title: str, cells: Written) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(saved := io.BytesIO(), "w") as new:
        part = "content.xml" if is_ods else _sheet_part(old, title)
        root = etree.fromstring(old.read(part))
        if is_ods:
            _write_ods(next(one for one in root.iter(f"{_TABLE}table") if one.get(f"{_TABLE}name") == title), cells)
        else:
            _write_xlsx(root, cells)
        edited = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
        for member in old.infolist():
            new.writestr(copy.copy(member), edited if member.filename == part else old.read(member))
    return saved.getvalue()


def _sheet_part(archive: zipfile.ZipFile, title: str) -> str:
    def links(part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        found = etree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        return {
            link.get(key).rpartition("/")[2]: posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[1:]
            for link in found
            for key in ("Id", "Type")
        }

    book = links("")["officeDocument"]
    sheet = next(one for one in etree.fromstring(archive.read(book)).iter("{*}sheet") if one.get("name") == title)
    return links(book)[next(value for key, value in sheet.items() if key.endswith("}id"))]


def _write_xlsx(sheet: Any, cells: Written) -> None:
    data = sheet.find("{*}sheetData")
    space = data.tag.removesuffix("sheetData")
    for (number, column), text in cells.items():
        row = _numbered(data, f"{space}row", number, str(number))
        row.attrib.pop("spans", None)
        cell = _numbered(row, f"{space}c", column, cell_name(number, column))
        if cell.find("{*}f") is not None:
            raise FormulaError(cell_name(number, column))
        del cell[:]
        cell.attrib.pop("t", None)
        if text:
            cell.set("t", "inlineStr")
            etree.SubElement(etree.SubElement(cell, f"{space}is"), f"{space}t").text = text
    for extent in sheet.findall("{*}dimension"):  # optional, and now out of date
        sheet.remove(extent)


def _numbered(parent: Any, tag: str, wanted: int, reference: str) -> Any:
    """A row or a cell, made if it is absent. One with no reference follows the one before it."""
    number, at = 0, 0
    for child in parent.iterchildren(tag):
        given = child.get("r", "")
        number = int(given) if given.isdecimal() else coordinate_to_tuple(given)[1] if given else number + 1
        if number == wanted:
            return child
        if number > wanted:
            break
        at += 1
    parent.insert(at, made := etree.Element(tag, r=reference))
    return made


def _write_ods(table: Any, cells: Written) -> None:
    for (number, column), text in cells.items():
        row = _single(table, list(table.iter(f"{_TABLE}table-row")), "row", number)
        cell = _single(row, list(row), "cell", column)
        if cell.get(f"{_TABLE}formula"):
            raise FormulaError(cell_name(number, column))
        for name in [name for name in cell.attrib if not name.startswith(_TABLE)]:  # its value, in several forms
            del cell.attrib[name]
        for line in cell.findall(f"{_TEXT}p"):
            cell.remove(line)
        if text:
            cell.set(f"{_OFFICE}value-type", "string")
        for line in text.splitlines():
            etree.SubElement(cell, f"{_TEXT}p").text = line


def _single(parent: Any, stored: list[Any], kind: str, wanted: int) -> Any:
    """The row or cell of that number, parted from any that are stored with it as repeats."""
    repeats = f"{_TABLE}number-{'rows' if kind == 'row' else 'columns'}-repeated"
    before = wanted - 1
    if (lacking := wanted - sum(int(one.get(repeats, 1)) for one in stored)) > 0:
        made = etree.Element(f"{_TABLE}table-{kind}", {repeats: str(lacking)})
        if kind == "row":
            etree.SubElement(made, f"{_TABLE}table-cell")
        if stored and stored[-1].getparent() is parent:
            stored[-1].addnext(made)
        else:
            parent.append(made)
        stored = [*stored, made]
    for one in stored:
        if before < int(one.get(repeats, 1)):
            break
        before -= int(one.get(repeats, 1))
    after = int(one.attrib.pop(repeats, 1)) - before - 1
    for count, add in ((before, one.addprevious), (after, one.addnext)):
        if count:
            add(twin := copy.deepcopy(one))
            twin.set(repeats, str(count))
    return one
