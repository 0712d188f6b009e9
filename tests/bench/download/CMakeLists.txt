add_module(download-bench PROGRAM USES host mirror fetch)
