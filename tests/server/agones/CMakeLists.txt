add_module_tests(agones USES agones NEEDS juggler-server)
