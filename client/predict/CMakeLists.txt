add_module(predict USES protocol physics)
