add_module_tests(agones USES agones ops NEEDS juggler-server)
