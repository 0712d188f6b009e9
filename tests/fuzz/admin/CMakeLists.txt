add_fuzz_target(admin RUNS 300 USES ops WRAPS http_start link_resolve)
