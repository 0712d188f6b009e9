add_module(store USES base pthread PACKAGES sqlite3 libzstd)
