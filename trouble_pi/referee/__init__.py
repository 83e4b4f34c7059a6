"""The referee: readings and the time in; events, news and a view out. It does no I/O."""
