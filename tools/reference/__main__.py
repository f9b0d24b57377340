from tools.reference import pages, sdk_sources

# The SDKs come first, since one page imports the Python client.
for written in (sdk_sources, pages):
    for path, text in written().items():
        path.write_text(text, encoding="utf-8")
