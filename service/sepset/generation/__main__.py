from sepset.catalog import FOLDER
from sepset.generation.entries import catalog_files
from sepset.generation.stubs import STUB_FILE, stub_text

files = catalog_files()
for outdated in set(FOLDER.rglob("*.json")) - files.keys():
    outdated.unlink()
for file, content in files.items():
    file.write_bytes(content)
STUB_FILE.write_text(stub_text(), encoding="utf-8")
