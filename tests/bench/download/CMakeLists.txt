add_module(download-bench PROGRAM USES service mirror fetch)
