"""One module for each wire format. Each has its `routes` and its `error_response`."""
