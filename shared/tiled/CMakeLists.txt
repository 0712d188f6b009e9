add_module(tiled USES base math node content PACKAGES jansson)
