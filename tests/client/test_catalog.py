import ast

from sepset.catalog import FOLDER, choices_of, entries
from sepset.generation.entries import catalog_files
from sepset.generation.stubs import STUB_FILE, stub_text


def test_the_catalog_is_current():
    stored = {file.name: file.read_text() for file in FOLDER.rglob("*.json")}
    assert stored == {file.name: content.decode() for file, content in catalog_files().items()}, "run `make generated`"


def test_the_clients_types_are_current():
    assert ast.dump(ast.parse(STUB_FILE.read_text())) == ast.dump(ast.parse(stub_text())), "run `make generated`"


def test_an_entry_is_whole_in_itself():
    assert [name for name, entry in entries().items() if "$ref" in str(entry.request)] == []
    statement = entries()["independence"].request["properties"]["statements"]["items"]
    text, sides = choices_of(statement)
    assert (text["type"], list(sides["properties"])) == ("string", ["x", "y", "given"])
