add_module(handover-bench PROGRAM USES handover mirror)
