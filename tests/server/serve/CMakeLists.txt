add_module_tests(serve USES link NEEDS juggler-server juggler-load)
