"""Lines, tables, documents and archives, as people save them."""
