add_fuzz_target(datagram RUNS 150 USES link discovery WRAPS recvmmsg sendmmsg)
