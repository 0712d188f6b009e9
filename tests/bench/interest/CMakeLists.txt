add_module(interest-bench PROGRAM USES replicate sim)
